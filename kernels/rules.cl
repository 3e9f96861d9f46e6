// The arithmetic of cv::Canny, over the `lane` type. Every traversal calls these.

#define SOBEL_RADIUS (APERTURE / 2)

typedef struct {
  lane dx, dy;
  lane magnitude;  // squared under the L2 norm
} Gradient;

INLINE lane sobel_smooth(const lane* p) {
#if APERTURE == 3
  return p[0] + p[2] + p[1] * (scalar)2;
#elif APERTURE == 5
  return p[0] + p[4] + (p[1] + p[3]) * (scalar)4 + p[2] * (scalar)6;
#else
  return p[0] + p[6] + (p[1] + p[5]) * 6 + (p[2] + p[4]) * 15 + p[3] * 20;
#endif
}

INLINE lane sobel_derive(const lane* p) {
#if APERTURE == 3
  return p[2] - p[0];
#elif APERTURE == 5
  return p[4] - p[0] + (p[3] - p[1]) * (scalar)2;
#else
  return p[6] - p[0] + (p[5] - p[1]) * 4 + (p[4] - p[2]) * 5;
#endif
}

// Aperture 7 would overflow OpenCV's 16 bits, so it divides by 16, rounding half to even.
INLINE lane sobel_scale(lane sum) {
#if APERTURE == 7
  return (sum + 7 + (sum >> 4 & 1)) >> 4;
#else
  return sum;
#endif
}

// Sobel sums down each column first, and then across. This is the second half.
INLINE Gradient sobel_across(const lane* smoothed, const lane* derived) {
  const lane dx = sobel_scale(sobel_derive(smoothed)), dy = sobel_scale(sobel_smooth(derived));
  const Gradient gradient = {dx, dy, NORM_L2 ? dx * dx + dy * dy : lane_abs(dx) + lane_abs(dy)};
  return gradient;
}

// `window` is indexed [column][row]. The compiler shares column sums between neighbouring pixels.
INLINE Gradient sobel(lane window[APERTURE][APERTURE]) {
  lane smoothed[APERTURE], derived[APERTURE];
#pragma unroll
  for (int column = 0; column < APERTURE; ++column) {
    smoothed[column] = sobel_smooth(window[column]);
    derived[column] = sobel_derive(window[column]);
  }
  return sobel_across(smoothed, derived);
}

// In colour the steepest channel counts, and the earlier one wins a tie.
INLINE Gradient steeper(Gradient earlier, Gradient later) {
  const mask wins = later.magnitude > earlier.magnitude;
  const Gradient gradient = {wins ? later.dx : earlier.dx, wins ? later.dy : earlier.dy,
                             wins ? later.magnitude : earlier.magnitude};
  return gradient;
}

// Non-maximum suppression. Each array holds the magnitudes left of, at and right of the pixel.
// A tie with the right or the lower neighbour is won; every other tie is lost.
INLINE mask is_ridge(lane dx, lane dy, const lane* above, const lane* here, const lane* below) {
  const lane run = lane_abs(dx), rise = lane_abs(dy), one = (scalar)1;
  const mask horizontal = within_22_degrees(run, rise);
  const mask diagonal = within_22_degrees(run, rise - run * (scalar)2);  // tan 67.5 = tan 22.5 + 2
  const mask rising = signs_differ(dx, dy);
  const lane before = horizontal ? here[0] : diagonal ? (rising ? above[2] : above[0]) : above[1];
  const lane after = horizontal ? here[2] - one
                     : diagonal ? (rising ? below[0] : below[2])
                                : below[1] - one;
  return (here[1] > before) & (here[1] > after);
}
