// The CPU's way through a block: one work-item, row after row, in clang's wide vectors.

// ---- Gray --------------------------------------------------------------------------------------

#if SOURCE_IS_IMAGE
#define GRAY_LANES 1
#else
#define GRAY_LANES (SOURCE_CHANNELS == 1 ? 32 : 16)
#endif

INLINE void convert_to_gray(SOURCE source, int pitch, int x, int y, uint4 weights, local uchar* out) {
#if SOURCE_IS_IMAGE
  *out = gray_of(read_pixel(source, pitch, x, y), weights);
#else
  typedef uchar bytes VECTOR(GRAY_LANES);
  typedef uint words VECTOR(GRAY_LANES);
  global const uchar* at = source + (size_t)y * pitch + x * SOURCE_CHANNELS;
#if SOURCE_CHANNELS == 1
  *(local bytes*)out = *(global const bytes*)at;
#else
#if SOURCE_CHANNELS == 4
  const words pixels = *(global const words*)at;
#else
  // Pixels of three bytes are spread to four. The second load starts at byte 16, as lane 32.
  typedef uchar part VECTOR(32);
#define FOUR(i) i, i + 1, i + 2, -1, i + 3, i + 4, i + 5, -1, i + 6, i + 7, i + 8, -1, i + 9, i + 10, i + 11, -1
  const words pixels = as_uint16(__builtin_shufflevector(
      *(global const part*)at, *(global const part*)(at + 16), FOUR(0), FOUR(12), FOUR(40), FOUR(52)));
#endif
  const words gray = WEIGH(pixels & 255, pixels >> 8 & 255, pixels >> 16 & 255, weights);
  *(local bytes*)out = __builtin_convertvector(gray, bytes);
#endif
#endif
}

// The last vector of a row may spill into the next row, which is written later.
INLINE void load_gray(SOURCE source, int pitch, int2 size, uint4 weights, Patch gray) {
  const int2 from = max(gray.origin, 0), to = min(gray.origin + gray.extent, size);
  const int last_readable = (size.x + TILE_WIDTH - 1) / TILE_WIDTH * TILE_WIDTH - GRAY_LANES;
  for (int y = from.y; y < to.y; ++y) {
    local uchar* row = cell(gray, 0, y);
    for (int x = from.x; x < to.x; x += GRAY_LANES)
      convert_to_gray(source, pitch, min(x, last_readable), y, weights, row + min(x, last_readable));
  }
}

// ---- Blur --------------------------------------------------------------------------------------

#define SUM_LANES (REGISTER_BYTES / 2)
typedef ushort sums VECTOR(SUM_LANES);
typedef uchar sum_bytes VECTOR(SUM_LANES);

INLINE sums widen(local const uchar* at) {
  return __builtin_convertvector(*(local const sum_bytes*)at, sums);
}

// Down first, then across. The second sum needs 24 bits, so the high and the low bytes of the
// first are blurred apart, and everything stays in 16-bit lanes.
INLINE void blur(Patch gray, constant uint* taps, int reach, int2 size, Patch smoothed) {
  const int2 visible = min(smoothed.extent, size - smoothed.origin);
  ushort high[SMOOTH_COLUMNS + 2 * MAX_REACH + SUM_LANES], low[sizeof high / sizeof *high];
  ushort tap[MAX_REACH + 1];
#pragma unroll USUAL_REACH + 1
  for (int i = 0; i <= reach; ++i) tap[i] = taps[reach + i];

  for (int row = 0; row < visible.y; ++row) {
    for (int x = 0; x < visible.x + 2 * reach; x += SUM_LANES) {
      local const uchar* centre = gray.bytes + (row + reach) * gray.pitch + x;
      sums sum = widen(centre) * tap[0];
#pragma unroll USUAL_REACH
      for (int i = 1; i <= reach; ++i)
        sum += (widen(centre - i * gray.pitch) + widen(centre + i * gray.pitch)) * tap[i];
      *(sums*)(high + x) = sum >> 8;
      *(sums*)(low + x) = sum & (ushort)255;
    }
    for (int x = 0; x < visible.x; x += SUM_LANES) {
      const ushort *h = high + x + reach, *l = low + x + reach;
      sums upper = *(const sums*)h * tap[0], lower = *(const sums*)l * tap[0];
#pragma unroll USUAL_REACH
      for (int i = 1; i <= reach; ++i) {
        upper += (*(const sums*)(h - i) + *(const sums*)(h + i)) * tap[i];
        lower += (*(const sums*)(l - i) + *(const sums*)(l + i)) * tap[i];
      }
      *(local sum_bytes*)(smoothed.bytes + row * SMOOTH_PITCH + x) =
          __builtin_convertvector((upper + (lower >> 8) + (ushort)128) >> 8, sum_bytes);
    }
  }
}

// ---- Gradient and suppression ------------------------------------------------------------------

// A block's row, from one pixel to the left of it.
typedef struct {
  scalar dx[BLOCK_WIDTH + LANES], dy[BLOCK_WIDTH + LANES], magnitude[BLOCK_WIDTH + LANES];
} __attribute__((aligned(REGISTER_BYTES))) GradientRow;

INLINE Gradient gradient_at(local const uchar* corner) {
  lane window[APERTURE][APERTURE];
#pragma unroll
  for (int k = 0; k < APERTURE * APERTURE; ++k) {
    const int column = k / APERTURE, row = k % APERTURE;
    window[column][row] = __builtin_convertvector(
        *(local const lane_bytes*)(corner + row * SMOOTH_PITCH + column), lane);
  }
  return sobel(window);
}

// `corner` is the block's margin in the top row of the Sobel window. (x, y) is its first pixel.
INLINE void gradient_row(local const uchar* corner, int x, int y, int2 size, GradientRow* out) {
  const int inside = size.x - x;
  for (int i = 0; i < min(inside, BLOCK_WIDTH) + 2; i += LANES) {
    local const uchar* at = corner + MARGIN - HALO + i;
    Gradient gradient = gradient_at(at);
    for (int channel = 1; channel < CHANNELS; ++channel)
      gradient = steeper(gradient, gradient_at(at + channel * PLANE_BYTES));
    *(lane*)(out->dx + i) = gradient.dx;
    *(lane*)(out->dy + i) = gradient.dy;
    *(lane*)(out->magnitude + i) = (uint)y < (uint)size.y ? gradient.magnitude : (lane)((scalar)0);
  }
  if (x == 0) out->magnitude[0] = 0;
  for (int i = inside + 1; i < min(inside + LANES + 1, BLOCK_WIDTH + 2); ++i) out->magnitude[i] = 0;
}

INLINE void load_neighbours(const GradientRow* row, int x, lane neighbours[3]) {
#pragma unroll
  for (int i = 0; i < 3; ++i) neighbours[i] = *(const lane*)(row->magnitude + x + i);
}

INLINE void find_candidates(local const uchar* planes, int2 size, int low, int high,
                            local ulong* weak, local ulong* strong) {
  const int2 at = block_origin(), visible = min(size - at, (int2)(BLOCK_WIDTH, TILE_HEIGHT));
  for (int i = 0; i < BLOCK_WORDS; ++i) weak[i] = strong[i] = 0;
  GradientRow ring[3];
  for (int row = -2; row < visible.y; ++row) {
    const GradientRow *upper = ring + (row + 3) % 3, *middle = ring + (row + 4) % 3;
    GradientRow* lower = ring + (row + 5) % 3;
    gradient_row(planes + (row + 2) * SMOOTH_PITCH, at.x, at.y + row + 1, size, lower);
    if (row < 0) continue;
    for (int x = 0; x < visible.x; x += LANES) {
      lane above[3], here[3], below[3];
      load_neighbours(upper, x, above), load_neighbours(middle, x, here), load_neighbours(lower, x, below);
      const mask ridge = is_ridge(*(const lane*)(middle->dx + x + 1),
                                  *(const lane*)(middle->dy + x + 1), above, here, below);
      const ulong kept = mask_bits(ridge & (here[1] > (scalar)low));
      const ulong steep = mask_bits(here[1] > (scalar)high);
      const int word = row * BLOCK_TILES + x / TILE_WIDTH;
      weak[word] |= (kept & ~steep) << x % TILE_WIDTH;
      strong[word] |= (kept & steep) << x % TILE_WIDTH;
    }
  }
}
