// A universe of any rule and grid, as bit planes. Follows chunks.cl.
//
// The first plane has the cells that are not dead, and each further one a bit of their ages. Kernels take
// MOST_PLANES buffers and use those that the rule has. `shape` is a plane's width and height in cells and
// its row length in chunks. `inside` is the left, top, right and bottom of the grid on the plane; between
// generations, everything around it is dead.

#define PLANES(name) \
    global Chunk *name##0, global Chunk *name##1, global Chunk *name##2, global Chunk *name##3, global Chunk *name##4, \
    global Chunk *name##5, global Chunk *name##6, global Chunk *name##7, global Chunk *name##8
#define LIST(name) \
    global Chunk *name[MOST_PLANES] = {name##0, name##1, name##2, name##3, name##4, name##5, name##6, name##7, name##8}

#ifdef AGE_BITS
// A chunk of every plane, in the form that is quickest to step. The host also supplies LAST_AGE.
typedef struct {
    Chunk live, age[AGE_BITS + 1];
} States;

INLINE States load_states(global Chunk *const *planes, size_t chunk, bool exists) {
    States cells;
    cells.live = exists ? planes[0][chunk] : (Chunk)(0);
    UNROLL for (int bit = 0; bit < AGE_BITS; bit++) {
        cells.age[bit] = exists ? planes[1 + bit][chunk] : (Chunk)(0);
        cells.live &= ~cells.age[bit];
    }
    return cells;
}

INLINE Chunk dying_cells(const States *cells) {
    Chunk dying = 0;
    UNROLL for (int bit = 0; bit < AGE_BITS; bit++) dying |= cells->age[bit];
    return dying;
}

INLINE Chunk plane_of(const States *cells, int plane) {
    return plane ? cells->age[plane - 1] : cells->live | dying_cells(cells);
}

// `favoured` are the cells that the rule would have live next. The twin of `age` in
// src/engine/simd/patches/step.rs.
INLINE void grow_older(States *cells, Chunk favoured) {
    Chunk dying = dying_cells(cells), ending = ~0u;
    UNROLL for (int bit = 0; bit < AGE_BITS; bit++)
        if (LAST_AGE >> bit & 1) ending &= cells->age[bit];
    Chunk carry = cells->live & ~favoured | dying;
    cells->live = favoured & ~dying;
    UNROLL for (int bit = 0; bit < AGE_BITS; bit++) {
        Chunk was = cells->age[bit];
        cells->age[bit] = (was ^ carry) & ~ending;
        carry &= was;
    }
}
#endif
