// Steps any rule of range 1. Follows states.cl.
//
// The host supplies EVEN_CIRCUIT and ODD_CIRCUIT, the rule in GATEs (src/engine/synthesis.rs), and
// ALTERNATES, WALLED and ROWS. A group keeps a tile in registers, ROWS rows of one chunk in each work-item.
// Each generation spoils one more cell at its edges, so groups overlap by a chunk and store a half of it each.

#ifdef PTX
#define LOP3(table, a, b, c) \
    ({ uint r_; asm("lop3.b32 %0,%1,%2,%3," #table ";" : "=r"(r_) : "r"(a), "r"(b), "r"(c)); r_; })
#define GATE(table, a, b, c, spelled_out) \
    (Chunk)(LOP3(table, a.x, b.x, c.x), LOP3(table, a.y, b.y, c.y), LOP3(table, a.z, b.z, c.z), LOP3(table, a.w, b.w, c.w))
#else
#define GATE(table, a, b, c, spelled_out) (spelled_out)
#endif

typedef struct {
    Chunk west, cell, east, ones, twos;
} Row;

// `left` is the last word of the chunk to the left, `right` the first of the chunk to the right.
INLINE Row row_of(Chunk cell, uint left, uint right) {
    Chunk west = (Chunk)(cell.w << 1 | left >> 31, cell.xyz), east = (Chunk)(cell.yzw, cell.x >> 1 | right << 31);
    Chunk ones = GATE(0x96, west, cell, east, west ^ cell ^ east);
    Chunk twos = GATE(0xe8, west, cell, east, bitselect(west, east, west ^ cell));
    return (Row){west, cell, east, ones, twos};
}

INLINE Chunk favoured(Row above, Row middle, Row below, bool is_odd) {
    if (ALTERNATES && is_odd) {
        ODD_CIRCUIT
    }
    EVEN_CIRCUIT
}

kernel void step_near(PLANES(in), PLANES(out), int4 shape, int4 inside, int generations, uint is_odd,
                      local Chunk *exchange) {
    LIST(in);
    LIST(out);
    int across = get_local_size(0), items = across * get_local_size(1), lane = get_local_id(0);
    int item = get_local_id(1) * across + lane, column = (int)get_group_id(0) * (across - 1) + lane - 1;
    int kept_rows = ROWS * get_local_size(1) - 2 * generations;
    int first_kept = get_group_id(1) * kept_rows, top = first_kept - generations + ROWS * get_local_id(1);
    // What the group's outer items read in place of a neighbour is spoiled anyway.
    int up = item < across ? 0 : -across, down = item + across < items ? across : 0;
    int left = lane > 0 ? item - 1 : item, right = lane < across - 1 ? item + 1 : item;
    Chunk columns_inside = chunk_span(inside.x - 128L * column, inside.z - 128L * column);
#define KEPT(r) ((r) >= inside.y && (r) < inside.w ? columns_inside : (Chunk)(0))

    bool is_on_plane = (uint)column < (uint)shape.z;
    States cells[ROWS];
    UNROLL for (int r = 0; r < ROWS; r++)
        cells[r] = load_states(in, (long)(top + r) * shape.z + column, is_on_plane && (uint)(top + r) < (uint)shape.y);

    local uint *edges = (local uint *)(exchange + 2 * items);
    for (int generation = 0; generation < generations; generation++) {
        exchange[item] = cells[0].live;
        exchange[items + item] = cells[ROWS - 1].live;
        UNROLL for (int r = 0; r < ROWS; r++) {
            edges[2 * r * items + item] = cells[r].live.w;
            edges[(2 * r + 1) * items + item] = cells[r].live.x;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
#define ROW_OF(cell, r, offset) \
    row_of(cell, edges[2 * (r) * items + left + offset], edges[(2 * (r) + 1) * items + right + offset])
        Row above = ROW_OF(exchange[items + item + up], ROWS - 1, up), middle = ROW_OF(cells[0].live, 0, 0);
        UNROLL for (int r = 0; r < ROWS; r++) {
            Row below = r + 1 < ROWS ? ROW_OF(cells[(r + 1) % ROWS].live, r + 1, 0) : ROW_OF(exchange[item + down], 0, down);
            Chunk next = favoured(above, middle, below, (is_odd + generation) & 1);
            grow_older(cells + r, WALLED ? next & KEPT(top + r) : next);
            above = middle;
            middle = below;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    bool low_half = lane > 0, high_half = lane < across - 1;
    UNROLL for (int r = 0; r < ROWS; r++) {
        int y = top + r;
        if (!is_on_plane || y < first_kept || y >= min(first_kept + kept_rows, shape.y)) continue;
        UNROLL for (int plane = 0; plane <= AGE_BITS; plane++) {
            Chunk kept = plane_of(cells + r, plane) & KEPT(y);
            global Chunk *target = out[plane] + (size_t)y * shape.z + column;
            if (low_half && high_half) *target = kept;
            else store_half(target, high_half, kept >> (high_half ? 16u : 0u));
        }
    }
}
