// A patch: the bytes of one channel around a block, in local memory.

// The smoothed patch reaches this far beyond its block: left, then above and below.
#define MARGIN 4
#define HALO (SOBEL_RADIUS + 1)
#define PLANE_BYTES (SMOOTH_PITCH * SMOOTH_ROWS)

typedef struct {
  local uchar* bytes;
  int pitch;
  int2 origin;  // where bytes[0] lies in the frame
  int2 extent;
} Patch;

INLINE Patch smoothed_patch(local uchar* planes, int channel) {
  const Patch patch = {planes + channel * PLANE_BYTES, SMOOTH_PITCH,
                       block_origin() - (int2)(MARGIN, HALO), (int2)(SMOOTH_COLUMNS, SMOOTH_ROWS)};
  return patch;
}

// The patch that a blur needs as input for `inner`.
INLINE Patch surrounding_patch(Patch inner, int reach, local uchar* bytes) {
  const Patch patch = {bytes, inner.extent.x + 2 * reach, inner.origin - reach,
                       inner.extent + 2 * reach};
  return patch;
}

INLINE local uchar* cell(Patch patch, int x, int y) {
  return patch.bytes + (y - patch.origin.y) * patch.pitch + (x - patch.origin.x);
}

typedef enum { REPLICATE, MIRROR } Border;

INLINE int fold(int at, int size, Border border) {
  if (border == REPLICATE || size == 1) return clamp(at, 0, size - 1);
  while ((uint)at >= (uint)size) at = at < 0 ? -at : 2 * (size - 1) - at;
  return at;
}

// Fills the cells that lie up to `depth` outside the frame from those inside it.
INLINE void extend_border(Patch patch, int2 size, int depth, Border border) {
  const int2 from = max(patch.origin, (int2)(-depth)),
             to = min(patch.origin + patch.extent, size + depth);
  const int2 before = max(-from, (int2)(0)), outside = before + max(to - size, (int2)(0));
  for (int i = 0; i < outside.x; ++i) {
    const int x = i < before.x ? from.x + i : size.x + i - before.x;
    const int inner_x = fold(x, size.x, border);
    FOR_ITEMS (row, to.y - from.y) {
      *cell(patch, x, from.y + row) = *cell(patch, inner_x, fold(from.y + row, size.y, border));
    }
  }
  const int left = from.x + before.x, columns = to.x - from.x - outside.x;
  for (int i = 0; i < outside.y; ++i) {
    const int y = i < before.y ? from.y + i : size.y + i - before.y;
    local const uchar* inner = cell(patch, left, fold(y, size.y, border));
    FOR_ITEMS (column, columns) cell(patch, left, y)[column] = inner[column];
  }
  sync_group();
}
