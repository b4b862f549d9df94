// Steps Larger than Life in a box, at much the same cost for any range. Follows states.cl.
//
// A work-item walks down `band_rows` rows of 32 cells. It keeps the total of the cell to the left of them, and by
// how much each cell's total exceeds that of the one before. A row that enters or leaves the boxes changes each of
// those differences by two of its cells. The host supplies RANGE, the spans of each parity's BIRTHS and SURVIVALS
// for totals that count the cell itself, and the circuit AGEING.

// Writes the live cells to `seen` in their natural order, not interleaved.
kernel void find_seen(PLANES(in), int4 shape, global ulong2 *seen) {
    LIST(in);
    if (get_global_id(0) >= shape.z || get_global_id(1) >= shape.y) return;
    size_t chunk = get_global_id(1) * shape.z + get_global_id(0);
    Chunk live = load_cells(in, chunk, true).plane[0];
    seen[chunk] = (ulong2)(cells_of_half(live & 0xffffu), cells_of_half(live >> 16));
}

// The words of a row, counted from a work-item's own. Those from `first` up to `end` exist, and the rest are dead.
typedef struct {
    global const uint *own;
    int first, end;
} RowWords;

INLINE uint word_at(RowWords row, int index) {
    return index >= row.first && index < row.end ? row.own[index] : 0;
}

// 32 cells of a row, from `x` cells to the right of the work-item's first.
INLINE uint cells_from(RowWords row, const int x) {
    return x & 31 ? word_at(row, x >> 5) >> (x & 31) | word_at(row, (x >> 5) + 1) << (-x & 31) : word_at(row, x >> 5);
}

// The live cells that a row adds to the box of the cell to the left of the work-item's first.
INLINE int count_before(RowWords row) {
    int count = 0;
    UNROLL for (int index = (-RANGE - 1) >> 5; index <= (RANGE - 1) >> 5; index++)
        count += popcount(word_at(row, index) & (uint)bit_span(-RANGE - 1 - 32 * index, RANGE - 32 * index));
    return count;
}

// The totals of 32 cells: that of the cell before them, and by how much each exceeds the last. A word of
// `differences` holds two signed numbers of 16 bits: that of cell k, and above it that of cell 16 + k.
typedef struct {
    int before;
    uint differences[16];
} Totals;

// Moves the boxes down by one row.
INLINE void move_down(Totals *totals, RowWords entering, RowWords leaving) {
    totals->before += count_before(entering) - count_before(leaving);
    uint4 rises = (uint4)(cells_from(entering, RANGE), ~cells_from(entering, -RANGE - 1), ~cells_from(leaving, RANGE),
                          cells_from(leaving, -RANGE - 1));
    UNROLL for (int first = 0; first < 4; first++) {
        uint4 bits = rises >> first & 0x11111111u;
        uint sums = bits.x + bits.y + bits.z + bits.w;
        UNROLL for (int k = first; k < 16; k += 4)
            totals->differences[k] += (sums >> (k - first) & 0x000f000fu) - 0x00020002u;
    }
}

// Sums of differences start from this, which keeps both halves of a word between 0 and 0x8000.
#define BIAS 0x4000

// What to add to such sums, so that the top bit of each half says whether the total has reached `least`.
INLINE uint threshold_offset(int2 before, int least) {
    int2 halves = 0x8000 - clamp(least - before + BIAS, 0, 0x8000);
    return (uint)halves.x | (uint)halves.y << 16;
}

// A bit for each of the 32 cells whose total lies from `least` to `most`.
INLINE uint within(const uint *sums, int2 before, int least, int most) {
    uint from = threshold_offset(before, least);
    uint past = threshold_offset(before, most + 1);
    uint cells = 0;
    UNROLL for (int k = 0; k < 16; k++)
        cells = cells >> 1 | (sums[k] + from) & ~(sums[k] + past) & 0x80008000u;
    return cells;
}

#define SPAN(least, most) | within(sums, before, least, most)

kernel void step_box(PLANES(in), PLANES(out), int4 shape, int4 inside, global const uint *restrict seen, int band_rows,
                     uint is_odd) {
    LIST(in);
    LIST(out);
    int words = 4 * shape.z;
    if (get_global_id(0) / words * band_rows >= shape.y) return;
    int word = get_global_id(0) % words;
    int top = get_global_id(0) / words * band_rows;
    int quarter = word % 4;
    Chunk columns_inside = chunk_span(inside.x - 128L * (word / 4), inside.z - 128L * (word / 4));
#define ROW(row) \
    (RowWords){seen + (long)(row) * words + word, -word, (uint)(row) < (uint)shape.y ? words - word : -word}

    Totals totals = {0};
    for (int y = max(top - RANGE - 1, 0); y < min(top + RANGE, shape.y); y++)
        move_down(&totals, ROW(y), (RowWords){seen, 0, 0});
    for (int y = top; y < top + min(band_rows, shape.y - top); y++) {
        move_down(&totals, ROW(y + RANGE), ROW(y - RANGE - 1));
        uint sums[16];
        uint sum = BIAS << 16 | BIAS;
        UNROLL for (int k = 0; k < 16; k++) sums[k] = sum += totals.differences[k];
        int2 before = (int2)(totals.before, totals.before + (int)(sum & 0xffff) - BIAS);
        uint live = word_at(ROW(y), 0);
        uint is_favoured = is_odd ? bitselect(0u ODD_BIRTHS, 0u ODD_SURVIVALS, live)
                                  : bitselect(0u EVEN_BIRTHS, 0u EVEN_SURVIVALS, live);

        // These 32 cells are one byte of each of a chunk's words.
        size_t chunk = (size_t)y * shape.z + word / 4;
        Coded cells = load_cells(in, chunk, true);
        Coded next;
        Chunk favoured = half_of_cells(is_favoured) << 8 * quarter;
        Chunk kept = y >= inside.y && y < inside.w ? columns_inside : (Chunk)(0);
        AGEING
        Stored stored = decoded(next);
        UNROLL for (int plane = 0; plane < STORED; plane++) {
            uchar4 bytes = convert_uchar4((stored.plane[plane] & kept) >> 8 * quarter & 0xffu);
            global uchar *target = (global uchar *)(out[plane] + chunk) + quarter;
            target[0] = bytes.x, target[4] = bytes.y, target[8] = bytes.z, target[12] = bytes.w;
        }
    }
}
