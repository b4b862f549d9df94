// Steps Larger than Life. Follows states.cl.
//
// A work-item walks down `band_rows` rows of one chunk with a bit-sliced count for each cell. One row on,
// the neighbourhood gains a cell at the bottom of each of its columns and loses one at the top.
// The host supplies RANGE, REACHES (the half-height of each column), COUNT_BITS, BIRTHS and SURVIVALS.

constant short reaches[RANGE + 1] = {REACHES};

// Short ranges are spelled out, which makes every shift a constant and shares the loads.
#if RANGE <= 10
#define EACH_COLUMN UNROLL
#else
#define EACH_COLUMN _Pragma("unroll 4")
#endif

INLINE Chunk chunk_at(global const Chunk *restrict live, int4 shape, int column, int y, int first_row) {
    return (uint)column < (uint)shape.z && y >= first_row && y < shape.y ? live[(size_t)y * shape.z + column] : (Chunk)(0);
}

// A chunk's worth of cells from `dx` cells to the right of a chunk's start.
INLINE Chunk cells_from(global const Chunk *restrict live, int4 shape, int column, int dx, int y, int first_row) {
    Chunk low = chunk_at(live, shape, column + (dx >> 7), y, first_row);
    Chunk high = chunk_at(live, shape, column + (dx >> 7) + 1, y, first_row);
    uint bits = dx >> 2 & 31;
    Chunk these = low >> bits | high << 1 << (31 - bits), next = low >> bits >> 1 | high << (31 - bits);
    switch (dx & 3) {
    case 0: return these;
    case 1: return (Chunk)(these.yzw, next.x);
    case 2: return (Chunk)(these.zw, next.xy);
    default: return (Chunk)(these.w, next.xyz);
    }
}

INLINE Chunk at_least(const Chunk *count, uint least) {
    Chunk reached = ~0u;
    UNROLL for (int bit = 0; bit < COUNT_BITS; bit++) reached = least >> bit & 1 ? reached & count[bit] : reached | count[bit];
    return reached;
}

#define SPAN(least, most) | at_least(count, least) & ~at_least(count, most + 1)

kernel void step_larger(PLANES(in), PLANES(out), int4 shape, int4 inside, global const Chunk *restrict live,
                        int band_rows) {
    LIST(in);
    LIST(out);
    if (get_global_id(0) / shape.z * band_rows >= shape.y) return;
    int column = get_global_id(0) % shape.z, top = get_global_id(0) / shape.z * band_rows;
    Chunk columns_inside = chunk_span(inside.x - 128L * column, inside.z - 128L * column);
    // With the rows above the first taken as dead, the walk can start from a count of none.
    int first_row = max(top - RANGE, 0), bottom = top + min(band_rows, shape.y - top);
    Chunk count[COUNT_BITS];
    UNROLL for (int bit = 0; bit < COUNT_BITS; bit++) count[bit] = 0;

    for (int y = first_row - RANGE; y < bottom; y++) {
        EACH_COLUMN for (int dx = -RANGE; dx <= RANGE; dx++) {
            int reach = reaches[dx < 0 ? -dx : dx];
            Chunk lost = cells_from(live, shape, column, dx, y - reach - 1, first_row);
            Chunk carry = lost ^ cells_from(live, shape, column, dx, y + reach, first_row);
            UNROLL for (int bit = 0; bit < COUNT_BITS; bit++) {
                Chunk was = count[bit];
                count[bit] = was ^ carry;
                carry &= was ^ lost;
            }
        }
        if (y < top) continue;
        size_t chunk = (size_t)y * shape.z + column;
        States cells = load_states(in, chunk, true);
        grow_older(&cells, bitselect((Chunk)(0) BIRTHS, (Chunk)(0) SURVIVALS, cells.live));
        Chunk kept = y >= inside.y && y < inside.w ? columns_inside : (Chunk)(0);
        UNROLL for (int plane = 0; plane <= AGE_BITS; plane++) out[plane][chunk] = plane_of(&cells, plane) & kept;
    }
}
