// A universe of any rule and grid, as bit planes. Follows chunks.cl.
//
// The first plane has the cells that are not dead, and each further one a bit of their states less one.
// Kernels take MOST_PLANES buffers and use those that the rule has. `shape` is a plane's width and height in
// cells and its row length in chunks. `inside` is the left, top, right and bottom of the grid on the plane;
// between generations, everything around it is dead.

// PLANES declares the buffers as arguments, and LIST gathers them into an array of the same name.
#define PLANES(name) \
    global Chunk *name##0, global Chunk *name##1, global Chunk *name##2, global Chunk *name##3, global Chunk *name##4, \
    global Chunk *name##5, global Chunk *name##6, global Chunk *name##7, global Chunk *name##8
#define LIST(name) \
    global Chunk *name[MOST_PLANES] = {name##0, name##1, name##2, name##3, name##4, name##5, name##6, name##7, name##8}

// GATE is any function of three chunks, given both as a truth table and as a formula.
#ifdef PTX
#define LOP3(table, a, b, c) \
    ({ uint r_; asm("lop3.b32 %0,%1,%2,%3," #table ";" : "=r"(r_) : "r"(a), "r"(b), "r"(c)); r_; })
#define GATE(table, a, b, c, spelled_out) \
    (Chunk)(LOP3(table, a.x, b.x, c.x), LOP3(table, a.y, b.y, c.y), \
            LOP3(table, a.z, b.z, c.z), LOP3(table, a.w, b.w, c.w))
#else
#define GATE(table, a, b, c, spelled_out) (spelled_out)
#endif

#ifdef STORED
// The rule has STORED planes, and is stepped on CODED others, of which neighbours see the first SEEN. The host
// supplies the circuits ENCODE and DECODE between the two (src/engine/compile).
typedef struct {
    Chunk plane[CODED];
} Coded;

typedef struct {
    Chunk plane[STORED];
} Stored;

INLINE Coded encoded(Stored cells) {
    Coded next;
    ENCODE
    return next;
}

// The encoded cells of one chunk, or dead cells if it does not exist.
INLINE Coded load_cells(global Chunk *const *planes, size_t chunk, bool exists) {
    Stored cells;
    UNROLL for (int plane = 0; plane < STORED; plane++)
        cells.plane[plane] = exists ? planes[plane][chunk] : (Chunk)(0);
    return encoded(cells);
}

INLINE Stored decoded(Coded cells) {
    Stored next;
    DECODE
    return next;
}
#endif

#ifdef EVEN_CIRCUIT
// For a rule of range 1 that is a circuit, the host supplies EVEN_CIRCUIT and ODD_CIRCUIT in GATEs, and whether it
// ALTERNATES and is WALLED.
typedef struct {
    Chunk west, cell, east, ones, twos;
} Row;

// Where a loop assigns whole rows, NVIDIA's compiler loses all but the first seen plane.
#define COPY_ROW(to, from) \
    to.west = from.west; to.cell = from.cell; to.east = from.east; to.ones = from.ones; to.twos = from.twos

// The row signals: three cells side by side, and the two bits of their sum.
INLINE Row row_from(Chunk west, Chunk cell, Chunk east) {
    Chunk ones = GATE(0x96, west, cell, east, west ^ cell ^ east);
    Chunk twos = GATE(0xe8, west, cell, east, bitselect(west, east, west ^ cell));
    return (Row){west, cell, east, ones, twos};
}

// The next generation of a chunk. `above`, `middle` and `below` have the row signals of each seen plane.
INLINE Coded stepped(const Row *above, const Row *middle, const Row *below, Coded cells, bool is_odd) {
    Coded next;
    if (ALTERNATES && is_odd) {
        ODD_CIRCUIT
    } else {
        EVEN_CIRCUIT
    }
    return next;
}

// As `stepped`, for row `r` of an unrolled loop. Where the rule is PAIRED, every second row takes LOWER_CIRCUIT, which
// has gates in common with the row above it.
INLINE Coded stepped_row(const Row *above, const Row *middle, const Row *below, Coded cells, bool is_odd, int r) {
    if (!PAIRED || r % 2 == 0) return stepped(above, middle, below, cells, is_odd);
    Coded next;
    LOWER_CIRCUIT
    return next;
}
#endif
