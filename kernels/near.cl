// Steps a rule of range 1 that is a circuit. Follows states.cl.
//
// A group keeps a tile in registers, ROWS rows of one chunk in each work-item. Each generation spoils one more
// cell at its edges, so groups overlap by a chunk and store a half of it each.

// The row signals of a chunk, given the last word of the chunk to its left and the first word of the chunk to its
// right.
INLINE Row row_between(Chunk cell, uint left, uint right) {
    return row_from((Chunk)(FUNNEL(cell.w, left, 31), cell.xyz), cell, (Chunk)(cell.yzw, FUNNEL(right, cell.x, 1)));
}

#ifdef PTX
INLINE Row shuffled_row(Chunk cell) {
    return row_between(cell, FROM_LEFT(cell.w), FROM_RIGHT(cell.x));
}
#endif

kernel void step_near(PLANES(in), PLANES(out), int4 shape, int4 inside, int generations, uint is_odd,
                      local Chunk *exchange) {
    LIST(in);
    LIST(out);
    int group_width = get_local_size(0);
    int items = group_width * get_local_size(1);
    int lane = get_local_id(0);
    int item = get_local_id(1) * group_width + lane;
    int column = (int)get_group_id(0) * (group_width - 1) + lane - 1;
    int kept_rows = ROWS * get_local_size(1) - 2 * generations;
    int first_kept = (int)get_global_id(1) / (int)get_local_size(1) * kept_rows;
    int top = first_kept - generations + ROWS * get_local_id(1);
    // What the group's outer items read in place of a neighbour is spoiled anyway.
    int up = item < group_width ? 0 : -group_width;
    int down = item + group_width < items ? group_width : 0;
    int left = lane > 0 ? item - 1 : item;
    int right = lane < group_width - 1 ? item + 1 : item;
    Chunk columns_inside = chunk_span(inside.x - 128L * column, inside.z - 128L * column);
#define KEPT(r) ((r) >= inside.y && (r) < inside.w ? columns_inside : (Chunk)(0))

    bool is_on_plane = (uint)column < (uint)shape.z;
    Coded cells[ROWS];
    UNROLL for (int r = 0; r < ROWS; r++)
        cells[r] = load_cells(in, (long)(top + r) * shape.z + column, is_on_plane && (uint)(top + r) < (uint)shape.y);

    // `exchange` holds, for each seen plane, the work-items' first rows and their last rows. Where the host gives it two
    // SETS of those, even and odd generations have one each, which saves a barrier.
#define END(last, of) exchange[(2 * (generation % SETS * SEEN + seen) + last) * items + of]
#ifdef PTX
#define ROW_OF(cell, r, offset) shuffled_row(cell)
#else
    // Without shuffles, `edges` come after them, with the last and the first word of every row.
    local uint *edges = (local uint *)(exchange + 2 * SETS * SEEN * items);
#define EDGE(r, first, of) edges[(2 * (seen * ROWS + (r)) + first) * items + of]
#define ROW_OF(cell, r, offset) row_between(cell, EDGE(r, 0, left + offset), EDGE(r, 1, right + offset))
#endif
#define EACH_SEEN UNROLL for (int seen = 0; seen < SEEN; seen++)
    for (int generation = 0; generation < generations; generation++) {
        EACH_SEEN {
            END(0, item) = cells[0].plane[seen];
            END(1, item) = cells[ROWS - 1].plane[seen];
#ifndef PTX
            UNROLL for (int r = 0; r < ROWS; r++) {
                EDGE(r, 0, item) = cells[r].plane[seen].w;
                EDGE(r, 1, item) = cells[r].plane[seen].x;
            }
#endif
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        Row above[SEEN], middle[SEEN], below[SEEN];
        EACH_SEEN {
            above[seen] = ROW_OF(END(1, item + up), ROWS - 1, up);
            middle[seen] = ROW_OF(cells[0].plane[seen], 0, 0);
        }
        UNROLL for (int r = 0; r < ROWS; r++) {
            EACH_SEEN below[seen] =
                r + 1 < ROWS ? ROW_OF(cells[(r + 1) % ROWS].plane[seen], r + 1, 0)
                             : ROW_OF(END(0, item + down), 0, down);
            cells[r] = stepped_row(above, middle, below, cells[r], (is_odd + generation) & 1, r);
            EACH_SEEN {
                if (WALLED) cells[r].plane[seen] &= KEPT(top + r);
                COPY_ROW(above[seen], middle[seen]);
                COPY_ROW(middle[seen], below[seen]);
            }
        }
        if (SETS == 1) barrier(CLK_LOCAL_MEM_FENCE);
    }

    bool low_half = lane > 0;
    bool high_half = lane < group_width - 1;
    UNROLL for (int r = 0; r < ROWS; r++) {
        int y = top + r;
        if (!is_on_plane || y < first_kept || y >= min(first_kept + kept_rows, shape.y)) continue;
        Stored stored = decoded(cells[r]);
        UNROLL for (int plane = 0; plane < STORED; plane++) {
            Chunk kept = stored.plane[plane] & KEPT(y);
            global Chunk *target = out[plane] + (size_t)y * shape.z + column;
            if (low_half && high_half) *target = kept;
            else store_half(target, high_half, kept >> (high_half ? 16u : 0u));
        }
    }
}
