// Steps Larger than Life. Follows states.cl.
//
// A work-item walks down `band_rows` rows of one chunk with a bit-sliced total for each cell. The neighbourhood
// is cut into upright runs of equal weight, and one row on, each run gains a cell and loses one.
// The host supplies RANGE, RUN_COUNT, TOTAL_BITS, EMPTY_TOTAL, the spans of each parity's BIRTHS and SURVIVALS,
// the plane that is LIVE, the circuit AGEING, and whether the rule is WEIGHTED or TRIANGULAR.
//
// A run is its column, its first and last row, and 256 times its plane, plus 128 if it is subtracted, plus the
// bit of the total at which it counts. A few of them are spelled out, which makes every shift a constant and
// shares the loads.
#ifdef RUNS
constant int4 few_runs[RUN_COUNT + 1] = {RUNS (int4)(0)};
#define EACH_RUN UNROLL
#define RUN(index) few_runs[index]
#else
#define EACH_RUN _Pragma("unroll 4")
#define RUN(index) runs[index]
#endif

// Writes the seen planes to `seen`, one after the other.
kernel void find_seen(PLANES(in), int4 shape, global Chunk *seen) {
    LIST(in);
    if (get_global_id(0) >= shape.z || get_global_id(1) >= shape.y) return;
    size_t chunk = get_global_id(1) * shape.z + get_global_id(0);
    Coded cells = load_cells(in, chunk, true);
    UNROLL for (int plane = 0; plane < SEEN; plane++)
        seen[(size_t)plane * shape.y * shape.z + chunk] = cells.plane[plane];
}

// A chunk of a plane, which is dead off the plane and above `first_row`.
INLINE Chunk chunk_at(global const Chunk *restrict live, int4 shape, int column, int y, int first_row) {
    return (uint)column < (uint)shape.z && y >= first_row && y < shape.y ? live[(size_t)y * shape.z + column]
                                                                         : (Chunk)(0);
}

// A chunk's worth of cells from `dx` cells to the right of a chunk's start.
INLINE Chunk cells_from(global const Chunk *restrict live, int4 shape, int column, int dx, int y, int first_row) {
    Chunk low = chunk_at(live, shape, column + (dx >> 7), y, first_row);
    Chunk high = chunk_at(live, shape, column + (dx >> 7) + 1, y, first_row);
    uint bits = dx >> 2 & 31;
    Chunk these = low >> bits | high << 1 << (31 - bits);
    Chunk next = low >> bits >> 1 | high << (31 - bits);
    switch (dx & 3) {
    case 0: return these;
    case 1: return (Chunk)(these.yzw, next.x);
    case 2: return (Chunk)(these.zw, next.xy);
    default: return (Chunk)(these.w, next.xyz);
    }
}

// The cells whose bit-sliced count has reached `least`.
INLINE Chunk at_least(const Chunk *count, uint least) {
    Chunk reached = ~0u;
    UNROLL for (int bit = 0; bit < TOTAL_BITS; bit++)
        reached = least >> bit & 1 ? reached & count[bit] : reached | count[bit];
    return reached;
}

#define SPAN(least, most) | at_least(total, least) & ~at_least(total, most + 1)

// The cells that their totals let be born or survive. A negative total has wrapped around, and lies past every
// span.
INLINE Chunk favoured_by(const Chunk *total, Chunk live, uint is_odd) {
    if (is_odd) return bitselect((Chunk)(0) ODD_BIRTHS, (Chunk)(0) ODD_SURVIVALS, live);
    return bitselect((Chunk)(0) EVEN_BIRTHS, (Chunk)(0) EVEN_SURVIVALS, live);
}

// Moves one run down to row `y`: adds the cell that it gains to each total, and subtracts the one that it loses.
INLINE void move_down(Chunk *total, global const Chunk *restrict seen, int4 shape, int column, int y, int first_row,
                      int4 run) {
    int code = WEIGHTED ? run.w : 0;
    seen += (size_t)(code >> 8) * shape.y * shape.z;
    Chunk lost = cells_from(seen, shape, column, run.x, y + run.y - 1, first_row);
    Chunk carry = lost ^ cells_from(seen, shape, column, run.x, y + run.z, first_row);
    Chunk falls = code & 128 ? ~lost : lost;
    UNROLL for (int bit = 0; bit < TOTAL_BITS; bit++) {
        if (bit < (code & 127)) continue;
        Chunk was = total[bit];
        total[bit] = was ^ carry;
        carry &= was ^ falls;
    }
}

// One generation. On triangles, `parity` is that of the plane's top-left cell. A launch makes the steps of the walk
// from `leg.x` up to `leg.y`, and between launches the totals wait in `kept_totals`.
kernel void step_larger(PLANES(in), PLANES(out), int4 shape, int4 inside, global const Chunk *restrict seen,
                        global const int4 *restrict runs, int band_rows, uint is_odd, uint parity, int2 leg,
                        global Chunk *kept_totals) {
    LIST(in);
    LIST(out);
    if (get_global_id(0) / shape.z * band_rows >= shape.y) return;
    int column = get_global_id(0) % shape.z;
    int top = get_global_id(0) / shape.z * band_rows;
    Chunk columns_inside = chunk_span(inside.x - 128L * column, inside.z - 128L * column);
    // With the rows above the first taken as dead, the walk can start from the total of empty space.
    int first_row = max(top - RANGE, 0);
    int bottom = top + min(band_rows, shape.y - top);
    Chunk total[TOTAL_BITS], flipped_total[TOTAL_BITS];
    UNROLL for (int bit = 0; bit < TOTAL_BITS; bit++)
        total[bit] = flipped_total[bit] = EMPTY_TOTAL >> bit & 1 ? ~0u : 0;
    int start = first_row - RANGE + leg.x;
    int end = min(first_row - RANGE + leg.y, bottom);
    kept_totals += get_global_id(0) * (TOTAL_BITS << TRIANGULAR);
    UNROLL for (int bit = 0; bit < TOTAL_BITS; bit++) {
        if (leg.x && start < end) total[bit] = kept_totals[bit];
        if (leg.x && start < end && TRIANGULAR) flipped_total[bit] = kept_totals[TOTAL_BITS + bit];
    }

    for (int y = start; y < end; y++) {
        EACH_RUN for (int index = 0; index < RUN_COUNT; index++) {
            int4 run = RUN(index);
            move_down(total, seen, shape, column, y, first_row, run);
            if (TRIANGULAR)
                move_down(flipped_total, seen, shape, column, y, first_row, (int4)(run.x, -run.z, -run.y, run.w));
        }
        if (y < top) continue;
        size_t chunk = (size_t)y * shape.z + column;
        Coded cells = load_cells(in, chunk, true);
        Coded next;
        Chunk favoured = favoured_by(total, cells.plane[LIVE], is_odd);
        if (TRIANGULAR) {
            Chunk flipped = (Chunk)(0, ~0u, 0, ~0u) ^ ((y + parity) & 1 ? ~0u : 0);
            favoured = bitselect(favoured, favoured_by(flipped_total, cells.plane[LIVE], is_odd), flipped);
        }
        AGEING
        Stored stored = decoded(next);
        Chunk kept = y >= inside.y && y < inside.w ? columns_inside : (Chunk)(0);
        UNROLL for (int plane = 0; plane < STORED; plane++)
            out[plane][chunk] = stored.plane[plane] & kept;
    }
    UNROLL for (int bit = 0; bit < TOTAL_BITS; bit++) {
        if (end < bottom) kept_totals[bit] = total[bit];
        if (end < bottom && TRIANGULAR) kept_totals[TOTAL_BITS + bit] = flipped_total[bit];
    }
}
