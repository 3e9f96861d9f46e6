// What happens on the way to the edges, one work-item a pixel: for looking at, not for speed.
// Everything starts from the planes that the `smooth` kernel wrote.

INLINE Gradient channel_gradient(global const uchar* plane, int2 size, int x, int y) {
  lane window[APERTURE][APERTURE];
#pragma unroll
  for (int k = 0; k < APERTURE * APERTURE; ++k) {
    const int column = k / APERTURE, row = k % APERTURE;
    window[column][row] = plane[clamp(y + row - SOBEL_RADIUS, 0, size.y - 1) * size.x +
                                clamp(x + column - SOBEL_RADIUS, 0, size.x - 1)];
  }
  return sobel(window);
}

INLINE Gradient gradient_at(global const uchar* planes, int2 size, int x, int y) {
  Gradient gradient = channel_gradient(planes, size, x, y);
  for (int channel = 1; channel < CHANNELS; ++channel)
    gradient = steeper(gradient, channel_gradient(planes + channel * size.y * size.x, size, x, y));
  if ((uint)x >= (uint)size.x || (uint)y >= (uint)size.y) gradient.magnitude = 0;
  return gradient;
}

INLINE bool is_ridge_at(global const uchar* planes, int2 size, int x, int y, Gradient gradient) {
  lane around[9];
  for (int i = 0; i < 9; ++i)
    around[i] = gradient_at(planes, size, x + i % 3 - 1, y + i / 3 - 1).magnitude;
  return is_ridge(gradient.dx, gradient.dy, around, around + 3, around + 6);
}

INLINE float length_of(Gradient gradient) {
  return NORM_L2 ? sqrt((float)gradient.magnitude) : gradient.magnitude;
}

#ifdef BUILD_draw_stage
// The order is that of edgelight::Stage.
enum { BLUR = 2, MAGNITUDE, DIRECTION, THIN };

// `scale` turns a magnitude into a pixel value.
kernel void draw_stage(global const uchar* planes, int2 size, int stage, float scale, TARGET target,
                       int pitch) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= size.x) return;
  if (stage == BLUR) {
    global const uchar* at = planes + y * size.x + x;
    const int next = CHANNELS > 1 ? size.x * size.y : 0;
    write_pixel(target, pitch, x, y, (uint4)(at[0], at[next], at[2 * next], 255));
    return;
  }
  const Gradient gradient = gradient_at(planes, size, x, y);
  uint value = min(length_of(gradient) * scale + 0.5f, 255.f);
  if (stage == DIRECTION)  // adding 0 turns -0 into +0
    value = (int)(atan2pi(gradient.dy + 0.f, gradient.dx + 0.f) * 128 + 256.5f) & 255;
  if (stage == THIN && value && !is_ridge_at(planes, size, x, y, gradient)) value = 0;
  write_gray(target, pitch, x, y, value);
}
#endif

#ifdef BUILD_count_magnitudes
// Counts every `step`-th pixel of every `step`-th row. A group's rows go to local counts first.
BLOCK_KERNEL count_magnitudes(global const uchar* planes, int2 size, int step, float scale,
                              global uint* counts) {
  local uint own[BINS];
  FOR_ITEMS (bin, BINS) own[bin] = 0;
  sync_group();
  for (int y = get_group_id(1) * step; y < size.y; y += get_num_groups(1) * step) {
    FOR_ITEMS (i, (size.x + step - 1) / step) {
      const int bin =
          min((int)(length_of(gradient_at(planes, size, i * step, y)) * scale), BINS - 1);
#if GROUP_SIZE > 1
      atomic_inc(own + bin);
#else
      ++own[bin];
#endif
    }
  }
  sync_group();
  FOR_ITEMS (bin, BINS)
    if (own[bin]) atomic_add(counts + bin, own[bin]);
}
#endif

#ifdef BUILD_inspect
kernel void inspect(global const uchar* planes, int2 size, int2 at, global int* facts) {
  if (get_global_id(0) > 0) return;
  const Gradient gradient = gradient_at(planes, size, at.x, at.y);
  facts[0] = planes[at.y * size.x + at.x];
  facts[1] = gradient.dx;
  facts[2] = gradient.dy;
  facts[3] = gradient.magnitude;
  facts[4] = is_ridge_at(planes, size, at.x, at.y, gradient);
}
#endif
