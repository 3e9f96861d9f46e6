// Keeps the open groups whose root is strong, and turns bits into pixels.

#define WRITES_BYTES (!TARGET_IS_IMAGE && TARGET_CHANNELS == 1)

// Writes a brick's row as bytes of 0 or 255. Only `room` of them are in the frame.
INLINE void write_bits(global uchar* at, uint bits, int room) {
#if IN_ROWS
  typedef char bytes __attribute__((ext_vector_type(BRICK_WIDTH), aligned(1)));
  const ushort16 pixel = (ushort16)(1)
                         << (ushort16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  if (room >= BRICK_WIDTH)
    *(global bytes*)at = __builtin_convertvector(((ushort)bits & pixel) != (ushort)0, bytes);
  else
    for (int i = 0; i < room; ++i) at[i] = bits >> i & 1 ? 255 : 0;
#else
  // The product moves the four bits of a nibble to the bottom of four bytes.
  const uint4 nibbles = (uint4)(bits) >> (uint4)(0, 4, 8, 12) & 15;
  *(global uint4*)at = (nibbles * 0x00204081u & 0x01010101u) * 255;
#endif
}

INLINE void write_block(local const uint* edges, TARGET target, int pitch, int2 size) {
  const int step = WRITES_BYTES ? BRICK_WIDTH : 1;
  FOR_ITEMS (item, BLOCK_WIDTH / step * TILE_HEIGHT / 2) {
    const uint x = (uint)item * step % BLOCK_WIDTH, y = (uint)item * step / BLOCK_WIDTH * 2;
    const int2 at = block_origin() + (int2)(x, y);
    const uint bits =
        edges[x / TILE_WIDTH * TILE_BRICKS + brick_at(x % TILE_WIDTH, y)] >> x % BRICK_WIDTH;
#pragma unroll
    for (int row = 0; row < 2; ++row) {
      if (at.x >= size.x || at.y + row >= size.y) continue;
#if WRITES_BYTES
      write_bits(target + (size_t)(at.y + row) * pitch + at.x, bits >> row * BRICK_WIDTH,
                 size.x - at.x);
#else
      write_gray(target, pitch, at.x, at.y + row, bits >> row * BRICK_WIDTH & 1 ? 255 : 0);
#endif
    }
  }
}

BLOCK_KERNEL paint(global const Brick* restrict bricks, Parents parents, TARGET target, int pitch,
                   int2 size) {
  local uchar is_edge[BLOCK_TILES * LABELS_PER_TILE];
  local uint edges[BLOCK_BRICKS];
  const int first_tile = block_first_tile();

  FOR_ITEMS (i, BLOCK_TILES * LABELS_PER_TILE) {
    is_edge[i] = find_root(parents, label_node(first_tile, i)) == STRONG_NODE;
  }
  sync_group();

  FOR_ITEMS (i, BLOCK_BRICKS) {
    const Brick brick = bricks[first_tile * TILE_BRICKS + i];
    uint kept = 0;
    if (brick.open)
      FOR_CELLS (cell) {
        kept |= is_edge[i / TILE_BRICKS * LABELS_PER_TILE + label_of(brick, cell)]
                    ? cell_pixels(cell)
                    : 0;
      }
    edges[i] = brick.edges | (brick.open & kept);
  }
  sync_group();

  write_block(edges, target, pitch, size);
}
