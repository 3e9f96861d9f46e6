// A short cut for CPUs: flooding a block's eight tiles side by side, a row at a time, settles most
// weak pixels for less than union-find would take. Whatever it leaves, close.cl decides.

#if IN_ROWS
#define STRONG_SWEEPS 2
#define RIM_SWEEPS 8

typedef ulong8 TileRows;

INLINE bool any_bit(TileRows rows) {
  const ulong4 halves = rows.lo | rows.hi;
  return (halves.s0 | halves.s1 | halves.s2 | halves.s3) != 0;
}

// The rows with the pixels on either side, also across the seams between the tiles.
INLINE TileRows widened(TileRows rows) {
  const TileRows left = __builtin_shufflevector(rows, (TileRows)0, 8, 0, 1, 2, 3, 4, 5, 6);
  const TileRows right = __builtin_shufflevector(rows, (TileRows)0, 1, 2, 3, 4, 5, 6, 7, 8);
  return rows | (rows << 1 | left >> 63) | (rows >> 1 | right << 63);
}

// The pixels of `mask` that touch `wet`, and the nearest ones that they lead to along the row.
INLINE TileRows soak(TileRows wet, TileRows mask) {
  TileRows seeds = widened(wet) & mask;
  // Adding a seed carries it to the top of its run. Downward it takes steps of 1, 2 and 4.
  const TileRows upward = ((mask + seeds) ^ mask) & mask;
  const TileRows pairs = mask & mask >> 1, fours = pairs & pairs >> 2;
  seeds |= seeds >> 1 & mask;
  seeds |= seeds >> 2 & pairs;
  return seeds | (seeds >> 4 & fours) | upward;
}

// Spreads `wet` through `mask`, down the tiles or up. Returns whether anything changed.
INLINE bool sweep(local TileRows* wet, local const TileRows* mask, bool down) {
  TileRows previous = 0, changed = 0;
  for (int i = 0; i < TILE_HEIGHT; ++i) {
    const int row = down ? i : TILE_HEIGHT - 1 - i;
    const TileRows before = wet[row];
    wet[row] = previous = before | soak(before | previous, mask[row]);
    changed |= previous ^ before;
  }
  return any_bit(changed);
}

// Returns whether the flood came to rest. A sweep that changes nothing proves that, after another.
INLINE bool flood(local TileRows* wet, local const TileRows* mask, int sweeps) {
  sweep(wet, mask, true);
  for (int i = 1; i <= sweeps; ++i)
    if (!sweep(wet, mask, i % 2 == 0)) return true;
  return false;
}

INLINE void thin_out(local ulong* weak_words, local ulong* strong_words, local TileRows* reached) {
  local TileRows *weak = (local TileRows*)weak_words, *strong = (local TileRows*)strong_words;
  flood(strong, weak, STRONG_SWEEPS);
  for (int row = 0; row < TILE_HEIGHT; ++row) weak[row] &= ~strong[row];
  const TileRows sides = (TileRows)(1, 0, 0, 0, 0, 0, 0, 1UL << 63);
  // What is joined neither to the block's rim nor to a strong pixel can never become an edge.
  for (int row = 0; row < TILE_HEIGHT; ++row) {
    const bool on_rim = row == 0 || row == TILE_HEIGHT - 1;
    const TileRows near = on_rim ? ~0UL : strong[row - 1] | strong[row] | strong[row + 1];
    reached[row] = weak[row] & (widened(near) | sides);
  }
  if (flood(reached, weak, RIM_SWEEPS))
    for (int row = 0; row < TILE_HEIGHT; ++row) weak[row] = reached[row];
}
#endif
