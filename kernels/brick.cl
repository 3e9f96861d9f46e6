// Hysteresis works on cells of 2 by 2 pixels, because all pixels of a cell touch each other.
// A brick is eight cells side by side: what one work-item handles, and what a tile is stored as.

#define BRICK_CELLS 8
#define BRICK_WIDTH (2 * BRICK_CELLS)
#define BRICKS_ACROSS (TILE_WIDTH / BRICK_WIDTH)
#define TILE_BRICKS (BRICKS_ACROSS * TILE_HEIGHT / 2)
#define BLOCK_BRICKS (BLOCK_TILES * TILE_BRICKS)

// Each mask has the upper row in its low half and the lower row in its high half.
typedef struct {
  uint edges;    // strong, or joined to a strong pixel within the tile
  uint open;     // weak and joined to the tile's rim: the neighbouring tiles decide
  ulong labels;  // a byte for each cell; meaningful where the cell is open
} __attribute__((aligned(16))) Brick;

#define FOR_CELLS(i) _Pragma("unroll") for (int i = 0; i < BRICK_CELLS; ++i)

INLINE uint cell_pixels(int cell) { return 0x00030003u << 2 * cell; }
INLINE int label_of(Brick brick, int cell) { return brick.labels >> 8 * cell & 255; }

// The index of the brick that holds a pixel of a tile.
INLINE int brick_at(uint x, uint y) { return y / 2 * BRICKS_ACROSS + x / BRICK_WIDTH; }

// An open group is labelled by one of its cells on the rim.
#define RIM_CELLS (TILE_WIDTH / 2)
#define LABELS_PER_TILE (4 * RIM_CELLS)

// The nodes of the frame's union-find forest: this one, and one for each label of each tile.
#define STRONG_NODE 0u
INLINE uint label_node(int tile, int label) { return (tile + 1) * LABELS_PER_TILE + label; }
