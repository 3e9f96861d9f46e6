// The GPU's way through a block: many work-items, each holding a small strip in registers.

// ---- Gray --------------------------------------------------------------------------------------

// The gray values of four pixels as the bytes of a word. x is a multiple of 4.
INLINE uint gray_word(SOURCE source, int pitch, int x, int y, uint4 weights) {
  uint4 pixels[4];
#if SOURCE_IS_IMAGE
#pragma unroll
  for (int i = 0; i < 4; ++i) pixels[i] = read_pixel(source, pitch, x + i, y);
#else
  global const uint* at = (global const uint*)(source + (uint)(y * pitch + x * SOURCE_CHANNELS));
  if (SOURCE_CHANNELS == 1) return *at;
  const uint4 words = SOURCE_CHANNELS == 4 ? *(global const uint4*)at
                                           : (uint4)(at[0], at[0] >> 24 | at[1] << 8,
                                                     at[1] >> 16 | at[2] << 16, at[2] >> 8);
  pixels[0] = unpack_bytes(words.s0), pixels[1] = unpack_bytes(words.s1);
  pixels[2] = unpack_bytes(words.s2), pixels[3] = unpack_bytes(words.s3);
#endif
  return gray_of(pixels[0], weights) | gray_of(pixels[1], weights) << 8 |
         gray_of(pixels[2], weights) << 16 | gray_of(pixels[3], weights) << 24;
}

#define LOADS_IN_FLIGHT (SOURCE_CHANNELS == 1 && !SOURCE_IS_IMAGE ? 10 : 7)

// A work-item keeps its column and steps down. Nothing branches between loads, so they overlap.
INLINE void load_gray(SOURCE source, int pitch, int2 size, uint4 weights, Patch gray) {
  const int words = gray.extent.x / 4, step = max(GROUP_SIZE / words, 1);
  FOR_ITEMS (item, words * step) {
    const int word = item % words;
    const int x = clamp(gray.origin.x + 4 * word, 0, (size.x - 1) & ~3);
    for (int first = item / words; first < gray.extent.y; first += LOADS_IN_FLIGHT * step) {
      uint loaded[LOADS_IN_FLIGHT];
#pragma unroll
      for (int i = 0; i < LOADS_IN_FLIGHT; ++i) {
        const int y = clamp(gray.origin.y + first + i * step, 0, size.y - 1);
        loaded[i] = gray_word(source, pitch, x, y, weights);
      }
#pragma unroll
      for (int i = 0; i < LOADS_IN_FLIGHT; ++i) {
        const int row = first + i * step;
        if (row < gray.extent.y) ((local uint*)(gray.bytes + row * gray.pitch))[word] = loaded[i];
      }
    }
  }
}

// ---- Blur --------------------------------------------------------------------------------------

// A blur is a sum of windows of nine taps, eight pixels apart. Windows overlap by one tap, which
// only the last one counts.
#define WINDOW 9

INLINE void load_window(constant uint* taps, int start, int reach, uint window[WINDOW]) {
#pragma unroll
  for (int i = 0; i < WINDOW; ++i) window[i] = taps[start + i];
  if (start + WINDOW - 1 < 2 * reach) window[WINDOW - 1] = 0;
}

// A work-item sums 4 by 4 pixels. Sums fit 16 bits, so one multiplication serves two pixels:
// each uint2 of `sums` holds pixels 0 and 2, then pixels 1 and 3.
INLINE void blur_down(Patch gray, constant uint* taps, int reach, local uint2* sums) {
  const int words = gray.pitch / 4;
  FOR_ITEMS (item, words * (SMOOTH_ROWS / 4)) {
    const int at = item / words * 4 * words + item % words;
    uint2 total[4] = {0, 0, 0, 0};
    for (int start = 0; start < 2 * reach; start += WINDOW - 1) {
      uint window[WINDOW];
      load_window(taps, start, reach, window);
#pragma unroll
      for (int row = 0; row < WINDOW + 3; ++row) {
        const uint word = ((local const uint*)gray.bytes)[at + (start + row) * words];
        const uint2 pairs = (uint2)(word, word >> 8) & 0x00ff00ff;
#pragma unroll
        for (int i = 0; i < 4; ++i)
          if (row >= i && row - i < WINDOW) total[i] += pairs * window[row - i];
      }
    }
#pragma unroll
    for (int i = 0; i < 4; ++i) sums[at + i * words] = total[i];
  }
}

// A work-item finishes eight pixels of a row.
INLINE void blur_across(local const uint2* sums, int words, constant uint* taps, int reach,
                        Patch smoothed) {
  const int strips = SMOOTH_COLUMNS / 8;
  FOR_ITEMS (item, strips * SMOOTH_ROWS) {
    const int row = item / strips, strip = item % strips;
    uint8 total = 1 << 15;
    for (int start = 0; start < 2 * reach; start += WINDOW - 1) {
      uint window[WINDOW];
      load_window(taps, start, reach, window);
      local const uint4* at = (local const uint4*)(sums + row * words + strip * 2 + start / 4);
      const uint8 pairs = (uint8)(at[0], at[1]);
      const uint16 p = (uint16)(pairs & 0xffff, pairs >> 16).s018923ab45cd67ef;
      total += p.s01234567 * window[0] + p.s12345678 * window[1] + p.s23456789 * window[2] +
               p.s3456789a * window[3] + p.s456789ab * window[4] + p.s56789abc * window[5] +
               p.s6789abcd * window[6] + p.s789abcde * window[7] + p.s89abcdef * window[8];
    }
    const uint8 bytes = total >> 16 << (uint8)(0, 8, 16, 24, 0, 8, 16, 24);
    ((local uint2*)(smoothed.bytes + row * SMOOTH_PITCH))[strip] =
        bytes.s04 | bytes.s15 | bytes.s26 | bytes.s37;
  }
}

INLINE void blur(Patch gray, constant uint* taps, int reach, int2 size, Patch smoothed) {
  local uint2* sums = (local uint2*)(gray.bytes + gray.pitch * gray.extent.y);
  blur_down(gray, taps, reach, sums);
  sync_group();
  blur_across(sums, gray.pitch / 4, taps, reach, smoothed);
}

// ---- Gradient and suppression ------------------------------------------------------------------

#define STRIP_WIDTH 8
#define STRIP_HEIGHT 4
#define STRIPS_ACROSS (TILE_WIDTH / STRIP_WIDTH)

// A strip's row, and one more pixel on either side.
typedef struct {
  lane dx[STRIP_WIDTH + 2], dy[STRIP_WIDTH + 2], magnitude[STRIP_WIDTH + 2];
} GradientRow;

// `corner` is the strip's margin in the top row of the Sobel window. (x, y) is its first pixel.
INLINE void gradient_row(local const uchar* corner, int x, int y, int2 size, GradientRow* out) {
#pragma unroll
  for (int channel = 0; channel < CHANNELS; ++channel) {
    uint words[APERTURE][4];
#pragma unroll
    for (int row = 0; row < APERTURE; ++row) {
      local const uint2* at =
          (local const uint2*)(corner + channel * PLANE_BYTES + row * SMOOTH_PITCH);
      const uint2 left = at[0], right = at[1];
      words[row][0] = left.x, words[row][1] = left.y, words[row][2] = right.x,
      words[row][3] = right.y;
    }
#pragma unroll
    for (int i = 0; i < STRIP_WIDTH + 2; ++i) {
      lane window[APERTURE][APERTURE];
#pragma unroll
      for (int k = 0; k < APERTURE * APERTURE; ++k) {
        const int column = k / APERTURE, row = k % APERTURE, byte = MARGIN - HALO + i + column;
        window[column][row] = words[row][byte / 4] >> byte % 4 * 8 & 255;
      }
      Gradient gradient = sobel(window);
      if (channel > 0)
        gradient = steeper((Gradient){out->dx[i], out->dy[i], out->magnitude[i]}, gradient);
      out->dx[i] = gradient.dx, out->dy[i] = gradient.dy, out->magnitude[i] = gradient.magnitude;
    }
  }
  const lane row_inside = (uint)y < (uint)size.y;
#pragma unroll
  for (int i = 0; i < STRIP_WIDTH + 2; ++i)
    out->magnitude[i] *= row_inside * (lane)((uint)(x + i - 1) < (uint)size.x);
}

INLINE void find_candidates(local const uchar* planes, int2 size, int low, int high,
                            local ulong* weak, local ulong* strong) {
  FOR_ITEMS (item, STRIPS_ACROSS * TILE_HEIGHT / STRIP_HEIGHT) {
    const int strip = item % STRIPS_ACROSS, top = item / STRIPS_ACROSS * STRIP_HEIGHT;
    const int2 at = block_origin() + (int2)(strip * STRIP_WIDTH, top);
    local const uchar* corner = planes + top * SMOOTH_PITCH + strip * STRIP_WIDTH;
    GradientRow above = {0}, here = {0}, below;
#pragma unroll 1  // Unrolling is no faster on large frames, and slower on small ones.
    for (int row = -2; row < STRIP_HEIGHT; ++row, above = here, here = below) {
      gradient_row(corner + (row + 2) * SMOOTH_PITCH, at.x, at.y + row + 1, size, &below);
      if (row < 0) continue;
      uint kept = 0, steep = 0;
#pragma unroll
      for (int i = 0; i < STRIP_WIDTH; ++i) {
        const mask ridge = is_ridge(here.dx[i + 1], here.dy[i + 1], above.magnitude + i,
                                    here.magnitude + i, below.magnitude + i);
        if (ridge & (here.magnitude[i + 1] > (lane)low)) kept |= 1 << i;
        if (here.magnitude[i + 1] > (lane)high) steep |= 1 << i;
      }
      // A strip's row is one byte of the tile's row.
      ((local uchar*)(weak + top + row))[strip] = kept & ~steep;
      ((local uchar*)(strong + top + row))[strip] = kept & steep;
    }
  }
}
