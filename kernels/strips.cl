// The fastest step of a Life-like rule on a large grid. Follows strip_rows.cl or strip_rows_ptx.cl, which read and
// write its rows. The host supplies STRIP_DEPTH and STRIP_GROUP.

// One generation of the strip kernel's pipeline: what it remembers of the last two rows that it was given.
typedef struct {
    RowSum above, upper;
    Chunk upper_cells;
} PipelineStage;

// Takes rows y and y + 1. Leaves rows y - 1 and y, one generation later.
INLINE void step_stage(PipelineStage *stage, Chunk rows[2]) {
    Chunk upper_cells = stage->upper_cells;
    Chunk lower_cells = rows[0];
    Chunk below_cells = rows[1];
    RowSum lower = strip_row_sum(lower_cells);
    RowSum below = strip_row_sum(below_cells);
    step_pair(stage->above, stage->upper, lower, below, &upper_cells, &lower_cells);
    *stage = (PipelineStage){lower, below, below_cells};
    rows[0] = upper_cells;
    rows[1] = lower_cells;
}

// Each work-item walks down a band of `band_rows` rows, and each pair of rows that it reads passes through STRIP_DEPTH
// generations before it is written.
//
// Between walls the first band walks up from the bottom. Every wall across a strip then comes while its
// stages are filling, and the main loop need not look for one.
kernel __attribute__((reqd_work_group_size(STRIP_GROUP, 1, 1)))
void step_strips(global const Chunk *restrict in, global Chunk *restrict out, int4 shape, int band_rows) {
    local Chunk shared[STRIP_LOCAL_CHUNKS];
    int2 band_and_place = strip_place(shape);
    int band = band_and_place.x;
    int place = band_and_place.y;
    bool walks_up = WALLED && band == 0;
    int end = WALLED && !walks_up ? shape.y - band_rows : shape.y;
    int top = (int)min((long)max(band - WALLED, 0) * band_rows, (long)end);
    int bottom = top + min(band_rows, end - top);
    size_t first_chunk = walks_up ? (size_t)(shape.y - 1) * shape.z : 0;
    int pitch = walks_up ? -shape.z : shape.z;
    Chunk inside = WALLED ? strip_columns_inside(shape, place) : (Chunk)(~0u);

    RowWriter writer = open_writer(out + first_chunk, pitch, shape, place, bottom, shared);
    RowReader reader = open_reader(in + first_chunk, pitch, shape, place, wrap_row(top - STRIP_DEPTH, shape.y), shared);
    PipelineStage stages[STRIP_DEPTH] = {0};

    // Stage t has nothing to work on until t pairs have been read.
    UNROLL for (int pair = 0; pair < STRIP_DEPTH; pair++) {
        int y = top - STRIP_DEPTH + 2 * pair;
        Chunk rows[2];
        read_pair(&reader, rows);
        UNROLL for (int i = 0; i < 2; i++) rows[i] = clear_behind_walls(rows[i], inside, y + i, shape.y);
        UNROLL for (int t = 0; t <= pair; t++) {
            step_stage(stages + t, rows);
            UNROLL for (int i = 0; i < 2; i++)
                rows[i] = clear_behind_walls(rows[i], inside, y - t - 1 + i, shape.y);
        }
    }
    // After two pairs each stage's state is back in its own registers, with nothing to move.
    _Pragma("unroll 1") for (int done = 0; done < band_rows; done += 4) {
        UNROLL for (int pair = 0; pair < 2; pair++) {
            Chunk rows[2];
            read_pair(&reader, rows);
            UNROLL for (int t = 0; t < STRIP_DEPTH; t++) {
                step_stage(stages + t, rows);
                UNROLL for (int i = 0; i < 2; i++) rows[i] &= inside;
            }
            write_pair(&writer, rows, top + done + 2 * pair, pair);
        }
    }
    close_reader();
}
