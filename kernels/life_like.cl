// Steps a Life-like rule from one bit grid into the other. Follows chunks.cl.
//
// The host supplies NEXT_PAIR, the rule as a circuit of GATEs (src/engine/compile), and WALLED.
// `shape` is the width and height in cells, and the row length in chunks. A row is a ring of chunks.
//
// The tile kernels here, and the one in strips.cl, keep cells in registers for many generations. Each generation spoils
// one more cell at the edges of what they hold, so neighbouring teams overlap. Tiles overlap by one chunk, and store a
// half of it each. The host also supplies TILE_KERNELS and MOST_ROWS. src/engine/opencl/plain chooses the kernel.

// GATE is any function of three words, given both as a truth table and as a formula.
#ifdef PTX
#define GATE(table, a, b, c, spelled_out) \
    ({ uint r_; asm("lop3.b32 %0,%1,%2,%3," #table ";" : "=r"(r_) : "r"(a), "r"(b), "r"(c)); r_; })
#else
#define GATE(table, a, b, c, spelled_out) (spelled_out)
#endif

// Intel's sub-groups have at least eight work-items, and the host keeps a tile's width to a factor of that.
#ifdef SUB_GROUPS
#pragma OPENCL EXTENSION cl_intel_subgroups : enable
#define FROM_LEFT(word) intel_sub_group_shuffle(word, get_sub_group_local_id() - (lane > 0))
#define FROM_RIGHT(word) intel_sub_group_shuffle(word, get_sub_group_local_id() + (lane < group_width - 1))
#endif

// For each cell, the two-bit count of itself and its left and right neighbours.
typedef struct {
    Chunk ones, twos;
} RowSum;

// The sums of a chunk. `before` has the left neighbours of the first word's cells, and `after` the right neighbours
// of the last word's.
INLINE RowSum row_sum_with(Chunk cells, uint before, uint after) {
    RowSum sum;
#define ADD(k, a, b, c) \
    sum.ones.k = GATE(0x96, a, b, c, a ^ b ^ c); \
    sum.twos.k = GATE(0xe8, a, b, c, bitselect(a, c, a ^ b));
    ADD(x, cells.x, cells.y, before)
    ADD(y, cells.x, cells.y, cells.z)
    ADD(z, cells.z, cells.w, cells.y)
    ADD(w, cells.z, cells.w, after)
    return sum;
}

// The sums of a chunk, given the last word of the chunk to its left and the first word of the chunk to its right.
INLINE RowSum row_sum(Chunk cells, uint left, uint right) {
    return row_sum_with(cells, FUNNEL(cells.w, left, 31), FUNNEL(right, cells.x, 1));
}

// Steps two rows, given their sums and those of the rows above and below.
INLINE void step_pair(RowSum above, RowSum upper, RowSum lower, RowSum below, Chunk *first, Chunk *second) {
    Chunk upper_cells = *first;
    Chunk lower_cells = *second;
    NEXT_PAIR(x) NEXT_PAIR(y) NEXT_PAIR(z) NEXT_PAIR(w)
    *first = upper_cells;
    *second = lower_cells;
}

// Kills what lies behind the walls.
INLINE Chunk clear_behind_walls(Chunk cells, Chunk columns_inside, int y, int height) {
    if (!WALLED) return cells;
    uint row_inside = (uint)y < (uint)height ? ~0u : 0;
#define KEEP(k) GATE(0x80, cells.k, columns_inside.k, row_inside, cells.k & columns_inside.k & row_inside)
    return (Chunk)(KEEP(x), KEEP(y), KEEP(z), KEEP(w));
}

// Writes the halves of a chunk that this work-item owns.
INLINE void store(global Chunk *target, Chunk cells, bool low_half, bool high_half) {
    if (low_half && high_half) *target = cells;
    if (low_half != high_half) store_half(target, high_half, cells >> (high_half ? 16u : 0u));
}

INLINE int wrap_row(int y, int height) {
    return (y % height + height) % height;
}

// A group holds a tile, `rows` rows of one chunk in each work-item, and passes its borders through
// `exchange`. This form runs on any device, and is the fastest for small grids.
//
// The group is one line of work-items, which is folded into rows of `group_width`. Given a group of two dimensions, Intel's
// runtime for processors would start a new sub-group for each row, and leave most of it empty.
INLINE void step_tile(const int rows, global const Chunk *restrict in, global Chunk *restrict out, int4 shape,
                      int generations, int group_width, local Chunk *exchange) {
    int group_items = get_local_size(0);
#ifdef SUB_GROUPS
    // Which work-items make a sub-group is left to the driver.
    int item = get_sub_group_id() * get_max_sub_group_size() + get_sub_group_local_id();
#else
    int item = get_local_id(0);
#endif
    int lane = item % group_width;
    int item_row = item / group_width;
    int ring_column = (int)get_global_id(0) / group_items * (group_width - 1) + lane;
    int column = ring_column % shape.z;
    int kept_rows = rows * (group_items / group_width) - 2 * generations;
    int first_kept = (int)get_global_id(1) * kept_rows;
    int top = first_kept - generations + rows * item_row;
    int item_above = max(item - group_width, 0);
    int item_below = min(item + group_width, group_items - 1);
    Chunk inside = chunk_span(0, shape.x - 128L * column);

    Chunk cells[MOST_ROWS];
    int source_row = wrap_row(top, shape.y);
    UNROLL for (int r = 0; r < rows; r++) {
        cells[r] = clear_behind_walls(in[(size_t)source_row * shape.z + column], inside, top + r, shape.y);
        source_row = source_row + 1 == shape.y ? 0 : source_row + 1;
    }

    // Without shuffles, the last and the first cell of each row pass through `edges`. Even and odd generations have a
    // set each, so that none is written while it may still be read.
    local uchar *edges = (local uchar *)(exchange + 4 * group_items);
#define EDGE(r, is_first, of) edges[((generation % 2 * rows + (r)) * 2 + is_first) * group_items + of]
#ifdef FROM_LEFT
#define ROW_SUM(r) row_sum(cells[r], FROM_LEFT(cells[r].w), FROM_RIGHT(cells[r].x))
#else
#define ROW_SUM(r) \
    row_sum_with(cells[r], 2 * cells[r].w + EDGE(r, 0, max(item - 1, 0)), \
                 FUNNEL((uint)EDGE(r, 1, min(item + 1, group_items - 1)), cells[r].x, 1))
#endif
    for (int generation = 0; generation < generations; generation++) {
        RowSum sums[MOST_ROWS + 2];
#ifdef FROM_LEFT
        UNROLL for (int r = 0; r < rows; r++) sums[r + 1] = ROW_SUM(r);
        barrier(CLK_LOCAL_MEM_FENCE);
#else
        UNROLL for (int r = 0; r < rows; r++) {
            EDGE(r, 0, item) = cells[r].w >> 31;
            EDGE(r, 1, item) = cells[r].x;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[1] = ROW_SUM(0);
        sums[rows] = ROW_SUM(rows - 1);
#endif
        exchange[item] = sums[1].ones;
        exchange[group_items + item] = sums[1].twos;
        exchange[2 * group_items + item] = sums[rows].ones;
        exchange[3 * group_items + item] = sums[rows].twos;
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[0].ones = exchange[2 * group_items + item_above];
        sums[0].twos = exchange[3 * group_items + item_above];
        sums[rows + 1].ones = exchange[item_below];
        sums[rows + 1].twos = exchange[group_items + item_below];

        UNROLL for (int r = 0; r < rows; r += 2) {
#ifndef FROM_LEFT
            // Summed only now, so that few are held at once.
            UNROLL for (int next = r + 1; next < r + 3; next++)
                if (next < rows - 1) sums[next + 1] = ROW_SUM(next);
#endif
            step_pair(sums[r], sums[r + 1], sums[r + 2], sums[r + 3], cells + r, cells + r + 1);
        }
        UNROLL for (int r = 0; r < rows; r++)
            cells[r] = clear_behind_walls(cells[r], inside, top + r, shape.y);
    }

    bool low_half = lane > 0 && ring_column <= shape.z;
    bool high_half = lane < group_width - 1 && ring_column < shape.z;
    UNROLL for (int r = 0; r < rows; r++) {
        int y = top + r;
        if (y >= first_kept && y < min(first_kept + kept_rows, shape.y))
            store(out + (size_t)y * shape.z + column, cells[r], low_half, high_half);
    }
}

#define TILE_KERNEL(rows) \
    kernel void step_tiles_##rows(global const Chunk *restrict in, global Chunk *restrict out, int4 shape, \
                                  int generations, int group_width, local Chunk *exchange) { \
        step_tile(rows, in, out, shape, generations, group_width, exchange); \
    }
TILE_KERNELS
