// How the strip kernel reads and writes rows in plain OpenCL C. Follows life_like.cl.
//
// Without shuffles, a neighbour's cells cost a barrier. So each work-item holds its own halo instead: of its 128
// cells it keeps the middle 112, which are 28 bits of each word. A team of eight work-items so makes seven chunks.

#define TEAM_ITEMS 8
#define TEAM_CHUNKS 7
#define HALO_BITS 2
#define KEPT_BITS 28
// Two rows for each of two turns, so that none is written while it may still be read.
// A row has one spare chunk, which the last work-item reads and has no use for.
#define EXCHANGE_ROW (STRIP_GROUP + 1)
#define STRIP_LOCAL_CHUNKS (4 * EXCHANGE_ROW)

// A work-item's band, and its place across the band.
INLINE int2 strip_place(int4 shape) {
    int items_across = (shape.z + TEAM_CHUNKS - 1) / TEAM_CHUNKS * TEAM_ITEMS;
    return (int2)((int)get_global_id(0) / items_across, (int)get_global_id(0) % items_across);
}

// The two chunks that a work-item's cells lie in, and the bit of the first at which they start.
INLINE int3 window_at(int4 shape, int place) {
    int member = place % TEAM_ITEMS;
    int first = place / TEAM_ITEMS * TEAM_CHUNKS + member - 1 + shape.z;
    return (int3)(first % shape.z, (first + 1) % shape.z, (KEPT_BITS * member - HALO_BITS) & 31);
}

INLINE Chunk window_of(Chunk first, Chunk second, uint shift) {
    return convert_uint4(upsample(second, first) >> (ulong)(shift & 31));
}

INLINE Chunk strip_columns_inside(int4 shape, int place) {
    int3 window = window_at(shape, place);
    return window_of(chunk_span(0, shape.x - 128L * window.x), chunk_span(0, shape.x - 128L * window.y), window.z);
}

INLINE RowSum strip_row_sum(Chunk cells) {
    return row_sum_with(cells, 2 * cells.w, cells.x >> 1);
}

// Where a work-item reads its rows. The next two are loaded ahead, so that they arrive while the stages work.
typedef struct {
    global const Chunk *first_column, *second_column;
    int pitch;
    uint row, height, shift;
    Chunk first[2], second[2];
} RowReader;

INLINE void request_pair(RowReader *reader) {
    UNROLL for (int i = 0; i < 2; i++) {
        long offset = (long)(int)reader->row * reader->pitch;
        reader->first[i] = reader->first_column[offset];
        reader->second[i] = reader->second_column[offset];
        reader->row = min(reader->row + 1, reader->row + 1 - reader->height);
    }
}

// `rows` is the row 0 of the walk, and `pitch` the chunks from each row of the walk to the next.
INLINE RowReader open_reader(global const Chunk *rows, int pitch, int4 shape, int place, int first_row,
                             local Chunk *unused) {
    int3 window = window_at(shape, place);
    RowReader reader = {rows + window.x, rows + window.y, pitch, first_row, shape.y, window.z};
    request_pair(&reader);
    return reader;
}

INLINE void read_pair(RowReader *reader, Chunk rows[2]) {
    UNROLL for (int i = 0; i < 2; i++) rows[i] = window_of(reader->first[i], reader->second[i], reader->shift);
    request_pair(reader);
}

INLINE void close_reader(void) {}

// Where a work-item writes the rows before `end`. Its chunk begins in its own cells, `shift` bits into those that it
// keeps, and ends in those of the next work-item.
typedef struct {
    global Chunk *column;
    local Chunk *exchange;
    int pitch, end;
    uint shift;
} RowWriter;

INLINE RowWriter open_writer(global Chunk *rows, int pitch, int4 shape, int place, int end, local Chunk *exchange) {
    int member = place % TEAM_ITEMS;
    int column = place / TEAM_ITEMS * TEAM_CHUNKS + member;
    bool has_chunk = member < TEAM_CHUNKS && column < shape.z;
    return (RowWriter){rows + (has_chunk ? column : 0), exchange + get_local_id(0), pitch, has_chunk ? end : 0,
                       (32 - KEPT_BITS) * member};
}

// All work-items of the group must call this together, with `turn` 0 and 1 in turn.
INLINE void write_pair(RowWriter *writer, Chunk rows[2], int first_row, int turn) {
    local Chunk *exchange = writer->exchange + 2 * turn * EXCHANGE_ROW;
    UNROLL for (int i = 0; i < 2; i++) exchange[i * EXCHANGE_ROW] = rows[i] >> HALO_BITS;
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (int i = 0; i < 2; i++) {
        Chunk own = rows[i] * (1u << HALO_BITS);
        Chunk cells = window_of(own, exchange[i * EXCHANGE_ROW + 1], 2 * HALO_BITS + writer->shift);
        if (first_row + i < writer->end) writer->column[(long)(first_row + i) * writer->pitch] = cells;
    }
}
