// 64 by 64 cells in the registers of a team, and the board that they are read from. Follows states.cl and team.cl.
//
// The twins are `Window` and `Board` in src/engine/simd/settler. Here a chunk is two rows of 64 cells, each with its
// leftmost cell in the lowest bit. A rule that only counts neighbours also has PAIR_CIRCUIT, which is shorter.

// Keeps a loop as it is written. Unrolling the short ones costs registers, of which a GPU has too few.
#define ROLLED _Pragma("unroll 1")

#define PAIRS (32 / TEAM)
#define EACH_PAIR for (int pair = 0; pair < PAIRS; pair++)
#define UPPER_ROW (2 * (MEMBER * PAIRS + pair))

// A member's rows of a window.
typedef struct {
    Chunk rows[PAIRS];
} Window;

// The left, top, right and bottom of a box of cells.
typedef int4 Area;

#define EMPTY_AREA ((Area)(0))

INLINE Area grown(Area area, int margin) {
    return area + (Area)(-margin, -margin, margin, margin);
}

INLINE Area union_of(Area a, Area b) {
    return (Area)(min(a.xy, b.xy), max(a.zw, b.zw));
}

INLINE bool overlap(Area a, Area b) {
    return a.x < b.z && b.x < a.z && a.y < b.w && b.y < a.w;
}

INLINE bool encloses(Area outer, Area inner) {
    return outer.x <= inner.x && outer.y <= inner.y && inner.z <= outer.z && inner.w <= outer.w;
}

INLINE int longer_side(Area area) {
    return max(area.z - area.x, area.w - area.y);
}

// The corner of the window that has this area in its middle.
INLINE int2 window_around(Area area) {
    return (area.xy + area.zw - WINDOW_SIDE) >> 1;
}

// Works out a window from a formula in which ROWS(window) stands for the cells of another.
#define ROWS(window) (window).rows[pair]
#define COMBINED(formula) ({ Window result_; EACH_PAIR result_.rows[pair] = formula; result_; })

INLINE Chunk pair_of(ulong upper, ulong lower) {
    return (Chunk)(as_uint2(upper), as_uint2(lower));
}

// Each cell's neighbour to the west, and to the east.
INLINE Chunk west_of(Chunk cells) {
    return pair_of(as_ulong(cells.xy) << 1, as_ulong(cells.zw) << 1);
}

INLINE Chunk east_of(Chunk cells) {
    return pair_of(as_ulong(cells.xy) >> 1, as_ulong(cells.zw) >> 1);
}

// The cells of an area that is not empty and lies within the window.
INLINE Window filled(Area area) {
    ulong columns = ~0UL >> (WINDOW_SIDE - (area.z - area.x)) << area.x;
    uint height = area.w - area.y;
    return COMBINED(pair_of((uint)(UPPER_ROW - area.y) < height ? columns : 0,
                            (uint)(UPPER_ROW + 1 - area.y) < height ? columns : 0));
}

// For each pair of rows, the row above it and then the row below it.
INLINE Window outer_rows(local TeamRoom *room, Window cells) {
    Chunk beyond = team_exchange(room, cells.rows[0].xy, cells.rows[PAIRS - 1].zw);
    return COMBINED((Chunk)(pair > 0 ? cells.rows[(pair + PAIRS - 1) % PAIRS].zw : beyond.xy,
                            pair < PAIRS - 1 ? cells.rows[(pair + 1) % PAIRS].xy : beyond.zw));
}

INLINE Row signals_of(Chunk cells) {
    return row_from(west_of(cells), cells, east_of(cells));
}

// One generation, which spoils the outermost cells.
INLINE Window next_generation(local TeamRoom *room, Window cells, bool is_odd) {
#ifdef PAIR_CIRCUIT
    Window ones = COMBINED(signals_of(ROWS(cells)).ones);
    Window twos = COMBINED(signals_of(ROWS(cells)).twos);
    Window outer_ones = outer_rows(room, ones);
    Window outer_twos = outer_rows(room, twos);
    EACH_PAIR {
        Chunk upper0 = ROWS(ones).xyxy, upper1 = ROWS(twos).xyxy, lower0 = ROWS(ones).zwzw, lower1 = ROWS(twos).zwzw;
        Chunk outer0 = ROWS(outer_ones), outer1 = ROWS(outer_twos), cell = ROWS(cells);
        Coded next;
        PAIR_CIRCUIT
        ROWS(cells) = next.plane[0];
    }
#else
    Window outer = outer_rows(room, cells);
    EACH_PAIR {
        Row above = signals_of((Chunk)(ROWS(outer).xy, ROWS(cells).xy));
        Row middle = signals_of(ROWS(cells));
        Row below = signals_of((Chunk)(ROWS(cells).zw, ROWS(outer).zw));
        Coded own = {{ROWS(cells)}};
        ROWS(cells) = stepped(&above, &middle, &below, own, is_odd).plane[0];
    }
#endif
    return cells;
}

INLINE bool is_empty(local TeamRoom *room, Window cells) {
    uint merged = 0;
    EACH_PAIR merged |= ROWS(cells).x | ROWS(cells).y | ROWS(cells).z | ROWS(cells).w;
    return !team_any(room, merged);
}

INLINE int lowest_bit(uint word) {
    return popcount(~word & (word - 1));
}

// The box around the live cells, or EMPTY_AREA.
INLINE Area bounds_of(local TeamRoom *room, Window cells) {
    // The live columns, then a bit for each pair whose upper row has a live cell, and the same for lower rows.
    uint4 live = 0;
    EACH_PAIR {
        Chunk rows = ROWS(cells);
        uint bit = 1u << (MEMBER * PAIRS + pair);
        live |= (uint4)(rows.xy | rows.zw, rows.x | rows.y ? bit : 0, rows.z | rows.w ? bit : 0);
    }
    live = team_or(room, live);
    if (!(live.x | live.y)) return EMPTY_AREA;
    int left = live.x ? lowest_bit(live.x) : 32 + lowest_bit(live.y);
    int right = live.y ? 64 - clz(live.y) : 32 - clz(live.x);
    int top = min(2 * lowest_bit(live.z), 2 * lowest_bit(live.w) + 1);
    int bottom = max(63 - 2 * (int)clz(live.z), 64 - 2 * (int)clz(live.w));
    return (Area)(left, top, right, bottom);
}

// Finds the first live cell in reading order, if there is one.
INLINE bool first_cell(local TeamRoom *room, Window cells, int2 *cell) {
    // The cells from the first live one to the end of the window.
    uint remaining = 0;
    for (int pair = PAIRS - 1; pair >= 0; pair--) {
        Chunk rows = ROWS(cells);
        int word = rows.x ? 0 : rows.y ? 1 : rows.z ? 2 : 3;
        uint bits = rows.x ? rows.x : rows.y ? rows.y : rows.z ? rows.z : rows.w;
        if (bits) remaining = 4096 - (64 * UPPER_ROW + 32 * word + lowest_bit(bits));
    }
    int index = 4096 - team_max(room, remaining);
    *cell = (int2)(index & 63, index >> 6);
    return index < 4096;
}

// The live cells and their neighbours. The first and the last row are not to be trusted.
INLINE Window with_neighbours(local TeamRoom *room, Window cells) {
    Window wide = COMBINED(west_of(ROWS(cells)) | ROWS(cells) | east_of(ROWS(cells)));
    Window outer = outer_rows(room, wide);
    return COMBINED(ROWS(outer) | ROWS(wide) | ROWS(wide).zwxy);
}

// The live cells that are joined to one of some seeds by a chain of live cells, each in contact with the next.
INLINE Window cluster_around(local TeamRoom *room, Window cells, Window seeds) {
    Window cluster = seeds;
    for (;;) {
        Window near = with_neighbours(room, with_neighbours(room, cluster));
        Window added = COMBINED(ROWS(near) & ROWS(cells) & ~ROWS(cluster));
        if (is_empty(room, added)) return cluster;
        cluster = COMBINED(ROWS(cluster) | ROWS(added));
    }
}

// A board is cut into upright strips that are one word wide. This is the word with the start of a member's first row.
INLINE global uint *first_word(global uint *board, int2 corner) {
    return board + (uint)((corner.x >> 5) * BOARD_SIDE + corner.y + 2 * MEMBER * PAIRS);
}

// The 64 cells of a row that start so many bits into its first word.
INLINE uint2 read_row(global uint *words, uint shift) {
    uint middle = words[BOARD_SIDE];
    return (uint2)(upsample(middle, words[0]) >> shift, upsample(words[2 * BOARD_SIDE], middle) >> shift);
}

INLINE Window read_window(global uint *board, int2 corner) {
    global uint *words = first_word(board, corner);
    return COMBINED((Chunk)(read_row(words + 2 * pair, corner.x & 31), read_row(words + 2 * pair + 1, corner.x & 31)));
}

// The three words over which 64 cells lie, if they start so many bits into the first.
INLINE uint3 spread_row(uint2 cells, uint shift) {
    return (uint3)(cells.x << shift, as_ulong(cells) << shift >> 32, (ulong)cells.y << shift >> 32);
}

// Flips the board's cells wherever the window has a live one.
INLINE void toggle(global uint *board, int2 corner, Window cells) {
    team_sync();
    EACH_PAIR {
        global uint *words = first_word(board, corner) + 2 * pair;
        uint3 upper = spread_row(ROWS(cells).xy, corner.x & 31);
        uint3 lower = spread_row(ROWS(cells).zw, corner.x & 31);
        if (ROWS(cells).x | ROWS(cells).y | ROWS(cells).z | ROWS(cells).w) {
            upper ^= (uint3)(words[0], words[BOARD_SIDE], words[2 * BOARD_SIDE]);
            lower ^= (uint3)(words[1], words[BOARD_SIDE + 1], words[2 * BOARD_SIDE + 1]);
            words[0] = upper.x;
            words[1] = lower.x;
            words[BOARD_SIDE] = upper.y;
            words[BOARD_SIDE + 1] = lower.y;
            words[2 * BOARD_SIDE] = upper.z;
            words[2 * BOARD_SIDE + 1] = lower.z;
        }
    }
    team_sync();
}
