// Lock-free union-find over the whole frame. A root is its own parent.

typedef volatile global uint* Parents;

// Roots are hung in a scrambled order, which keeps trees shallow whatever shape a contour has.
// STRONG_NODE stays first, so it is always a root.
INLINE uint rank(uint node) { return node * 0x9e3779b1u; }

INLINE uint parent_of(Parents parents, uint node) {
  return node == STRONG_NODE ? node : parents[node];
}

// Points each node on the way at its grandparent. A stale write still names an ancestor.
INLINE uint find_root(Parents parents, uint node) {
  uint parent = parent_of(parents, node);
  while (parent != node) {
    const uint grandparent = parent_of(parents, parent);
    if (grandparent != parent) parents[node] = grandparent;
    node = parent, parent = grandparent;
  }
  return node;
}

// Tries to hang before it climbs: most nodes are roots, and then a union is one trip to memory.
INLINE void unite(Parents parents, uint a, uint b) {
  while (a != b) {
    const uint later = rank(a) > rank(b) ? a : b, earlier = a ^ b ^ later;
    const uint parent = atomic_cmpxchg(parents + later, later, earlier);
    if (parent == later) return;
    a = parent_of(parents, parent), b = parent_of(parents, earlier);
    if (a != parent) parents[later] = a;
  }
}
