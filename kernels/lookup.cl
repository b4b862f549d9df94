// Steps any rule of range 1 by looking each cell up in its diagram. Follows states.cl. The twin of
// src/engine/simd/lookup.rs.
//
// The host supplies STATES, LEVELS, the PLACES that they read, and STIRS_EMPTY_SPACE. ROW_WORDS
// is 0 unless the table is kept as rows (src/life/rule/diagram). A work-item has one chunk.

// Moves the surroundings one cell to the right, given the word and the bit that hold the new column.
#define TAKE_COLUMN(rows, word, bit) \
    UNROLL for (int row = 0; row < 3; row++) { \
        around[3 * row] = around[3 * row + 1]; \
        around[3 * row + 1] = around[3 * row + 2]; \
        around[3 * row + 2] = rows[row].plane[0].word >> (bit) & 1; \
        UNROLL for (int plane = 1; plane < STORED; plane++) \
            around[3 * row + 2] += (rows[row].plane[plane].word >> (bit) & 1) << (plane - 1); \
    }

// The next state of a cell, from the nine states `around` it in reading order.
INLINE uint next_state(global const uint *restrict entries, const uint *around) {
    const int places[LEVELS] = {PLACES};
#if ROW_WORDS
    for (int word = 0; word < ROW_WORDS; word++) {
        uint rows = ~0u;
        UNROLL for (int level = 0; level < LEVELS; level++)
            if (rows) rows &= entries[(level * STATES + around[places[level]]) * ROW_WORDS + word];
        if (rows) return entries[LEVELS * STATES * ROW_WORDS + 32 * word + 31 - clz(rows & -rows)];
    }
    return around[4];
#else
    uint node = 0;
    UNROLL for (int level = 0; level < LEVELS; level++)
        node = entries[node + around[places[level]]];
    return node;
#endif
}

// Sets one bit of a word in each plane of `next`, from the present surroundings.
#define LOOK_UP(word) { \
    uint code = sub_sat(2 * next_state(entries, around), 1u); \
    UNROLL for (int plane = 0; plane < STORED; plane++) next.plane[plane].word |= (code >> plane & 1) << bit; }

// Loads a column's chunks from the rows above, at and below `y`.
INLINE void load_rows(global Chunk *const *planes, int4 shape, int column, int y, Coded *rows) {
    UNROLL for (int row = 0; row < 3; row++) {
        bool exists = (uint)column < (uint)shape.z && (uint)(y + row - 1) < (uint)shape.y;
        rows[row] = load_cells(planes, (long)(y + row - 1) * shape.z + column, exists);
    }
}

kernel void step_lookup(PLANES(in), PLANES(out), int4 shape, int4 inside, global const uint *restrict entries) {
    LIST(in);
    LIST(out);
    if (get_global_id(0) / shape.z >= shape.y) return;
    int column = get_global_id(0) % shape.z;
    int y = get_global_id(0) / shape.z;
    Coded own[3], beside[3], next;
    uint around[9] = {0};
    uint may_change = STIRS_EMPTY_SPACE ? ~0u : 0;
    load_rows(in, shape, column - 1, y, beside);
    TAKE_COLUMN(beside, w, 31)
    load_rows(in, shape, column, y, own);
    TAKE_COLUMN(own, x, 0)
    // With the first word moved on by a bit, the cells that follow each of the four have the same place.
    load_rows(in, shape, column + 1, y, beside);
    UNROLL for (int row = 0; row < 3; row++) {
        Chunk filled = own[row].plane[0];
        may_change |= filled.x | filled.y | filled.z | filled.w | around[3 * row + 1] | beside[row].plane[0].x & 1;
        UNROLL for (int plane = 0; plane < STORED; plane++)
            own[row].plane[plane].x = own[row].plane[plane].x >> 1 | beside[row].plane[plane].x << 31;
    }
    UNROLL for (int plane = 0; plane < STORED; plane++) next.plane[plane] = 0;
    for (int bit = 0; bit < 32 && may_change; bit++) {
        TAKE_COLUMN(own, y, bit)
        LOOK_UP(x)
        TAKE_COLUMN(own, z, bit)
        LOOK_UP(y)
        TAKE_COLUMN(own, w, bit)
        LOOK_UP(z)
        TAKE_COLUMN(own, x, bit)
        LOOK_UP(w)
    }
    Chunk kept = y >= inside.y && y < inside.w ? chunk_span(inside.x - 128L * column, inside.z - 128L * column)
                                               : (Chunk)(0);
    UNROLL for (int plane = 0; plane < STORED; plane++)
        out[plane][get_global_id(0)] = next.plane[plane] & kept;
}
