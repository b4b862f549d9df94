// How the strip kernel reads and writes rows on NVIDIA's Ampere and later. Follows life_like.cl.
//
// A work-item holds one chunk of each row, and gets its neighbours' cells by shuffles. Warps overlap by one chunk, and
// store a half of it each. The bands are laid end to end, so that no warp is left half empty at a row's end.

#define STRIP_LOCAL_CHUNKS (RING_PAIRS * 2 * STRIP_GROUP)

// A work-item's band, and its place across the band.
INLINE int2 strip_place(int4 shape) {
    int slot = get_global_id(0) / 32 * 31 + (int)get_local_id(0) % 32;
    return (int2)(slot / (shape.z + 1), slot % (shape.z + 1));
}

INLINE Chunk strip_columns_inside(int4 shape, int place) {
    return chunk_span(0, shape.x - 128L * (place % shape.z));
}

INLINE RowSum strip_row_sum(Chunk cells) {
    return row_sum(cells, FROM_LEFT(cells.w), FROM_RIGHT(cells.x));
}

#define ROW_ADDRESS(base, row, pitch) \
    ({ ulong r_; asm("mad.wide.s32 %0,%1,%2,%3;" : "=l"(r_) : "r"(row), "r"(pitch), "l"(base)); r_; })

// With two warps to a scheduler, nothing hides the wait for memory. So rows are copied, several pairs
// ahead and past the registers, into a ring in local memory.
#define RING_PAIRS 4
#define RING_ROW (16 * STRIP_GROUP)

// Where a work-item reads its rows. `column` is the address of its chunk in row 0, and `row` the next row to
// request. `ring` is its address in local memory, and `turn` the offset there of the next pair to be read.
typedef struct {
    ulong column;
    int pitch;
    uint row, height, ring, turn;
    // The pair that was last taken from the ring, a step before it is needed.
    Chunk ahead[2];
} RowReader;

// Starts to copy the next two rows into the ring, so many pairs ahead of the one that is read next.
INLINE void request_pair(RowReader *reader, int pairs_ahead) {
    uint address = reader->ring + (reader->turn + pairs_ahead * 2 * RING_ROW) % (RING_PAIRS * 2 * RING_ROW);
    UNROLL for (int i = 0; i < 2; i++) {
        asm volatile("cp.async.cg.shared.global [%0],[%1],16;"
                     :: "r"(address + i * RING_ROW), "l"(ROW_ADDRESS(reader->column, reader->row, reader->pitch)));
        reader->row = min(reader->row + 1, reader->row + 1 - reader->height);
    }
    asm volatile("cp.async.commit_group;");
}

// Waits for the oldest pair of rows in the ring, takes it, and requests another.
INLINE void take_pair(RowReader *reader) {
    asm volatile("cp.async.wait_group %0;" :: "n"(RING_PAIRS - 2));
    UNROLL for (int i = 0; i < 2; i++) {
        uint x, y, z, w;
        asm volatile("ld.shared.v4.u32 {%0,%1,%2,%3},[%4];"
                     : "=r"(x), "=r"(y), "=r"(z), "=r"(w) : "r"(reader->ring + reader->turn + i * RING_ROW));
        reader->ahead[i] = (Chunk)(x, y, z, w);
    }
    request_pair(reader, RING_PAIRS - 1);
    reader->turn = (reader->turn + 2 * RING_ROW) % (RING_PAIRS * 2 * RING_ROW);
}

// `rows` is the row 0 of the walk, and `pitch` the chunks from each row of the walk to the next.
INLINE RowReader open_reader(global const Chunk *rows, int pitch, int4 shape, int place, int first_row,
                             local Chunk *ring) {
    RowReader reader = {(ulong)(rows + place % shape.z), 16 * pitch, first_row, shape.y,
                        (uint)(size_t)(ring + get_local_id(0)), 0};
    UNROLL for (int pair = 0; pair < RING_PAIRS - 1; pair++) request_pair(&reader, pair);
    take_pair(&reader);
    return reader;
}

INLINE void read_pair(RowReader *reader, Chunk rows[2]) {
    UNROLL for (int i = 0; i < 2; i++) rows[i] = reader->ahead[i];
    take_pair(reader);
}

INLINE void close_reader(void) {
    asm volatile("cp.async.wait_all;");
}

// Where a work-item writes. Rows before `ends.x` are stored whole, and rows before `ends.y` as the half from bit
// `shift` on.
typedef struct {
    ulong column;
    int pitch;
    int2 ends;
    uint shift;
} RowWriter;

INLINE RowWriter open_writer(global Chunk *rows, int pitch, int4 shape, int place, int end, local Chunk *unused) {
    int lane = get_local_id(0) % 32;
    bool low_half = lane > 0 && place > 0;
    bool high_half = lane < 31 && place < shape.z;
    int2 ends = (int2)(low_half && high_half ? end : 0, low_half != high_half ? end : 0);
    uint shift = high_half && !low_half ? 16 : 0;
    return (RowWriter){(ulong)(rows + place % shape.z) + shift / 8, 16 * pitch, ends, shift};
}

// `store` without branches, which would keep the compiler from overlapping one pair of rows with the next.
INLINE void write_pair(RowWriter *writer, Chunk rows[2], int first_row, int turn) {
    UNROLL for (int i = 0; i < 2; i++) {
        int row = first_row + i;
        ulong address = ROW_ADDRESS(writer->column, row, writer->pitch);
        Chunk cells = rows[i];
        asm volatile("{ .reg .pred p; setp.lt.s32 p,%5,%6; @p st.global.v4.u32 [%0],{%1,%2,%3,%4}; }"
                     :: "l"(address), "r"(cells.x), "r"(cells.y), "r"(cells.z), "r"(cells.w), "r"(row),
                        "r"(writer->ends.x));
        cells >>= writer->shift;
        asm volatile("{ .reg .pred p; setp.lt.s32 p,%5,%6; @p st.global.u16 [%0],%1; @p st.global.u16 [%0+4],%2;"
                     "@p st.global.u16 [%0+8],%3; @p st.global.u16 [%0+12],%4; }"
                     :: "l"(address), "r"(cells.x), "r"(cells.y), "r"(cells.z), "r"(cells.w), "r"(row),
                        "r"(writer->ends.y));
    }
}
