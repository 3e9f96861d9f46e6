// Joins open groups across the seams between tiles.

#define NO_NODE UINT_MAX

INLINE uint node_at(global const Brick* bricks, uint x, uint y) {
  const uint tiles_across = get_num_groups(0) * BLOCK_TILES, tiles_down = get_num_groups(1);
  const uint inside = x / TILE_WIDTH < tiles_across && y / TILE_HEIGHT < tiles_down;
  const int tile = inside ? y / TILE_HEIGHT * tiles_across + x / TILE_WIDTH : 0;
  const Brick brick = bricks[tile * TILE_BRICKS + brick_at(x % TILE_WIDTH, y % TILE_HEIGHT)];
  const uint pixel = inside << (y % 2 * BRICK_WIDTH + x % BRICK_WIDTH);
  const uint node = label_node(tile, label_of(brick, x % BRICK_WIDTH / 2));
  return brick.open & pixel ? node : brick.edges & pixel ? STRONG_NODE : NO_NODE;
}

// Joins a pixel to the three that face it across a seam, which runs along x or along y.
INLINE void link_pixel(global const Brick* bricks, Parents parents, int x, int y, bool along_x) {
  const uint node = node_at(bricks, x, y);
  const uint straight = node_at(bricks, x - !along_x, y - along_x);
  const uint before = node_at(bricks, x - 1, y - 1);
  const uint after = node_at(bricks, along_x ? x + 1 : x - 1, along_x ? y - 1 : y + 1);
  if (node == NO_NODE) return;  // Not sooner, so that a GPU has all four loads in flight.
  // The pixel straight across is itself joined to the two beside it.
  const uint first = straight != NO_NODE ? straight : before != NO_NODE ? before : after;
  if (first != NO_NODE) unite(parents, node, first);
  if (straight == NO_NODE && after != NO_NODE && after != first) unite(parents, node, after);
}

INLINE int lowest_bit(ulong bits) { return 63 - clz(bits & -bits); }

// Each tile sees to its top and its left seam.
BLOCK_KERNEL link(global const Brick* restrict bricks, Parents parents) {
  const int2 block = block_origin();
  for (int tile = 0; tile < BLOCK_TILES; ++tile) {
    const int left = block.x + tile * TILE_WIDTH;
#if IN_ROWS
    // A CPU visits only the pixels that are set.
    global const Brick* own = bricks + (block_first_tile() + tile) * TILE_BRICKS;
    ulong top = 0, side = 0;
    for (int i = 0; i < BRICKS_ACROSS; ++i)
      top |= (ulong)((own[i].edges | own[i].open) & 0xffff) << i * BRICK_WIDTH;
    for (int y = 0; y < TILE_HEIGHT; y += 2) {
      const uint set = own[brick_at(0, y)].edges | own[brick_at(0, y)].open;
      side |= (ulong)((set & 1) | (set >> (BRICK_WIDTH - 1) & 2)) << y;
    }
    for (; top; top &= top - 1) link_pixel(bricks, parents, left + lowest_bit(top), block.y, true);
    for (; side; side &= side - 1)
      link_pixel(bricks, parents, left, block.y + lowest_bit(side), false);
#else
    FOR_ITEMS (i, TILE_WIDTH + TILE_HEIGHT) {
      const bool on_top = i < TILE_WIDTH;
      link_pixel(bricks, parents, left + (on_top ? i : 0), block.y + (on_top ? 0 : i - TILE_WIDTH),
                 on_top);
    }
#endif
  }
}
