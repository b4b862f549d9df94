// Runs small universes until they have settled, with one team for each. Follows window.cl.
//
// src/engine/settler describes the method and supplies the numbers, and src/engine/simd/settler is the twin. All
// members of a team take every branch together. A function that returns false has given the universe up.

#define SMALL_SIDE 32
#define ROOM ((Area)(2 * WINDOW_SIDE, 2 * WINDOW_SIDE, BOARD_SIDE - 2 * WINDOW_SIDE, BOARD_SIDE - 2 * WINDOW_SIDE))
#define WHOLE_WINDOW ((Area)(0, 0, WINDOW_SIDE, WINDOW_SIDE))
#define MAX_AREA_SIDE (WINDOW_SIDE - 4 * PASS)

typedef struct {
    Area span;
    int2 stride;
    int2 shift;
    int generations;
    uint next;
    uint2 padding;
} Track;

// A copy of the host's `ShapeTable`.
typedef struct {
    global const uint *slots;
    uint hash_shift;
    global const uint *shapes;
    global const Track *tracks;
} ShapeTable;

typedef struct {
    uint generation, first_word, words;
} Ending;

typedef struct {
    int x, y;
    uint shape;
} PlacedShape;

// A team's local memory.
typedef struct {
    TeamRoom room;
    // The active areas of this pass and of the next, which swap roles.
    Area areas[2][MAX_AREAS];
    PlacedShape lifted[MAX_LIFTED];
} Lists;

// The state of a universe. Each member holds the same.
typedef struct {
    global uint *board;
    local Lists *lists;
    local TeamRoom *room;
    local Area *areas;
    // More than MAX_AREAS if some did not fit the list.
    int area_count;
    int lifted_count;
    // A box around all the live cells that the board has had in any generation.
    Area used;
    ShapeTable table;
} Universe;

// Adds an area that fits a window to a list, as a part of another where the two fit together. Returns the new length.
INLINE int add_area(local Area *areas, int count, Area area) {
    int index = 0;
    ROLLED for (; index < min(count, MAX_AREAS); index++) {
        Area joined = union_of(areas[index], area);
        if (longer_side(joined) <= MAX_AREA_SIDE) {
            area = joined;
            break;
        }
    }
    team_sync();
    if (index < MAX_AREAS) areas[index] = area;
    team_sync();
    return max(count, index + 1);
}

// Adds areas around the changed cells of the window at this corner.
INLINE int add_changes(local TeamRoom *room, local Area *areas, int count, int2 corner, Window changes) {
    Window taken = changes;
    bool is_whole = true;
    ROLLED for (;;) {
        Area part = bounds_of(room, taken);
        if (!part.z) return count;
        if (longer_side(part) > MAX_AREA_SIDE) {
            if (part.z - part.x > part.w - part.y) part.z = (part.x + part.z) >> 1;
            else part.w = (part.y + part.w) >> 1;
            Window first_half = filled(part);
            taken = COMBINED(ROWS(taken) & ROWS(first_half));
            is_whole = false;
            continue;
        }
        count = add_area(areas, count, part + corner.xyxy);
        if (is_whole) return count;
        changes = COMBINED(ROWS(changes) & ~ROWS(taken));
        taken = changes;
        is_whole = true;
    }
}

// Steps every active area, and finds the next ones.
INLINE void step_areas(Universe *universe) {
    local Area *areas = universe->areas;
    local Area *next_areas = universe->lists->areas[areas == universe->lists->areas[0]];
    int next_count = 0;
    // For each area, the cells to flip once all windows have been read.
    Window flips[MAX_AREAS];
    ROLLED for (int index = 0; index < universe->area_count; index++) {
        int2 corner = window_around(areas[index]);
        Window first = read_window(universe->board, corner);
        Window cells = first;
        Window earlier;
        UNROLL_PASS for (int generation = 0; generation < PASS; generation += 2) {
            earlier = cells;
            cells = next_generation(universe->room, next_generation(universe->room, cells, false), true);
        }
        // Where two windows overlap, the cells belong to the first.
        Area reached = grown(areas[index], PASS);
        Window owned = filled(reached - corner.xyxy);
        ROLLED for (int other = 0; other < index; other++) {
            Area theirs = grown(areas[other], PASS);
            if (!overlap(reached, theirs)) continue;
            Window shared = filled((Area)(max(reached.xy, theirs.xy), min(reached.zw, theirs.zw)) - corner.xyxy);
            owned = COMBINED(ROWS(owned) & ~ROWS(shared));
        }
        flips[index] = COMBINED((ROWS(cells) ^ ROWS(first)) & ROWS(owned));
        Window changes = COMBINED((ROWS(cells) ^ ROWS(earlier)) & ROWS(owned));
        next_count = add_changes(universe->room, next_areas, next_count, corner, changes);
    }
    ROLLED for (int index = 0; index < universe->area_count; index++)
        toggle(universe->board, window_around(areas[index]), flips[index]);
    universe->areas = next_areas;
    universe->area_count = next_count;
}

// A small pattern at the corner of a window.
INLINE Window window_of_small(global const uint *rows) {
    return COMBINED(UPPER_ROW < SMALL_SIDE ? (Chunk)(rows[UPPER_ROW], 0, rows[UPPER_ROW + 1], 0) : (Chunk)(0));
}

// A cluster's cells as a small pattern, spread over the team. Each member has the rows that it had in the window.
typedef struct {
    uint2 rows[PAIRS];
    Area bounds;
} Shape;

// Does `action` for each `row` of a shape that this member has, with `y` counted from the top of the shape.
#define EACH_SHAPE_ROW(shape, action) \
    EACH_PAIR UNROLL for (int lower = 0; lower < 2; lower++) { \
        uint y = UPPER_ROW + lower - (shape)->bounds.y; \
        uint row = lower ? (shape)->rows[pair].y : (shape)->rows[pair].x; \
        if (y < (uint)((shape)->bounds.w - (shape)->bounds.y)) { action; } \
    }

// Takes the live `cells` of a cluster. Fails if they are too far apart, or if the cluster may go on beyond a window
// whose edge is `spoiled` so many cells deep.
INLINE bool shape_of(local TeamRoom *room, Window cluster, Window cells, int spoiled, Shape *shape) {
    Window trusted = filled(grown(WHOLE_WINDOW, -spoiled - CONTACT));
    if (!is_empty(room, COMBINED(ROWS(cluster) & ~ROWS(trusted)))) return false;
    Window own = COMBINED(ROWS(cells) & ROWS(cluster));
    shape->bounds = bounds_of(room, own);
    int left = shape->bounds.x;
    EACH_PAIR shape->rows[pair] = (uint2)(as_ulong(ROWS(own).xy) >> left, as_ulong(ROWS(own).zw) >> left);
    return shape->bounds.z && longer_side(shape->bounds) <= SMALL_SIDE;
}

// The twin of `ShapeTable::find`.
INLINE uint find_shape(local TeamRoom *room, ShapeTable table, const Shape *shape) {
    uint sum = 0;
    EACH_SHAPE_ROW(shape, uint product = row * (0x9e3779b1u + y * 0x632be5aau);
                   sum += (product ^ product >> 15) * 0x85ebca6bu)
    int height = shape->bounds.w - shape->bounds.y;
    ROLLED for (uint slot = team_sum(room, sum) >> table.hash_shift;; slot = (slot + 1) & ~0u >> table.hash_shift) {
        uint known = table.slots[slot] - 1;
        if (known == NO_SHAPE) return NO_SHAPE;
        global const uint *rows = table.shapes + known * SMALL_SIDE;
        uint differences = 0;
        EACH_SHAPE_ROW(shape, differences |= rows[y] ^ row)
        ROLLED for (int y = height + MEMBER; y < SMALL_SIDE; y += TEAM) differences |= rows[y];
        if (!team_any(room, differences)) return known;
    }
}

INLINE Area span_of(PlacedShape placed, ShapeTable table) {
    return table.tracks[placed.shape].span + (Area)(placed.x, placed.y, placed.x, placed.y);
}

// Whether a box that moves for ever along this heading comes into contact with the obstacle.
INLINE bool is_in_the_way(Area obstacle, Area moving, int2 heading) {
    // These are the moves after which the two overlap.
    Area moves = grown(obstacle - moving.zwxy, CONTACT);
    bool is_parted = (heading.x >= 0 & moves.z <= 0) | (heading.x <= 0 & moves.x >= 0) |
                     (heading.y >= 0 & moves.w <= 0) | (heading.y <= 0 & moves.y >= 0);
    if (is_parted) return false;
    long offset = (long)heading.x * (moves.y + moves.w) - (long)heading.y * (moves.x + moves.z);
    return abs(offset) <= (ulong)abs(heading.x) * (moves.w - moves.y) + (ulong)abs(heading.y) * (moves.z - moves.x);
}

// Moves each lifted shape on by a pass.
INLINE void advance_lifted(Universe *universe) {
    ROLLED for (int index = MEMBER; index < universe->lifted_count; index += TEAM) {
        PlacedShape placed = universe->lists->lifted[index];
        global const Track *track = universe->table.tracks + placed.shape;
        universe->lists->lifted[index] =
            (PlacedShape){placed.x + track->shift.x, placed.y + track->shift.y, track->next};
    }
    team_sync();
}

// Puts back each lifted shape that the next pass could disturb.
INLINE bool put_back_threatened(Universe *universe) {
    local PlacedShape *lifted = universe->lists->lifted;
    ROLLED while (universe->area_count <= MAX_AREAS) {
        // One more than the index of a threatened shape, or 0.
        uint threatened = 0;
        ROLLED for (int index = MEMBER; index < universe->lifted_count; index += TEAM) {
            Area span = grown(span_of(lifted[index], universe->table), PASS);
            int2 stride = universe->table.tracks[lifted[index].shape].stride;
            ROLLED for (int area = 0; area < universe->area_count; area++)
                if (is_in_the_way(universe->areas[area], span, stride)) threatened = index + 1;
        }
        if (!team_any(universe->room, threatened)) return true;

        int index = team_max(universe->room, threatened) - 1;
        PlacedShape placed = lifted[index];
        PlacedShape last = lifted[--universe->lifted_count];
        team_sync();
        lifted[index] = last;
        int2 corner = (int2)(placed.x, placed.y);
        if (!encloses(ROOM, (Area)(corner, corner + 1))) return false;
        Window cells = window_of_small(universe->table.shapes + placed.shape * SMALL_SIDE);
        toggle(universe->board, corner, cells);
        Area area = bounds_of(universe->room, cells) + corner.xyxy;
        universe->area_count = add_area(universe->areas, universe->area_count, area);
    }
    return false;
}

// Whether there is room for one more lifted shape, and it would never touch the others.
INLINE bool can_lift(Universe *universe, PlacedShape placed) {
    global const Track *ours = universe->table.tracks + placed.shape;
    bool meets = universe->lifted_count == MAX_LIFTED;
    ROLLED for (int index = MEMBER; index < universe->lifted_count; index += TEAM) {
        PlacedShape other = universe->lists->lifted[index];
        global const Track *theirs = universe->table.tracks + other.shape;
        int2 heading = ours->stride * theirs->generations - theirs->stride * ours->generations;
        meets |= is_in_the_way(span_of(other, universe->table), span_of(placed, universe->table), heading);
    }
    return !team_any(universe->room, meets);
}

// The cells that live in this generation or the next.
INLINE Window trace_of(local TeamRoom *room, Window cells) {
    Window next = next_generation(room, cells, false);
    return COMBINED(ROWS(cells) | ROWS(next));
}

// Whether a ship that is off the board would never touch a cell that lives on it in this generation or the next.
INLINE bool has_clear_way(Universe *universe, PlacedShape placed) {
    Area span = span_of(placed, universe->table);
    int2 stride = universe->table.tracks[placed.shape].stride;
    Area reach = grown(union_of(span, span + stride.xyxy), CONTACT);
    ROLLED for (; overlap(reach, universe->used); reach += stride.xyxy) {
        int2 corner = window_around(reach);
        Window trace = trace_of(universe->room, read_window(universe->board, corner));
        Window way = filled(reach - corner.xyxy);
        if (!is_empty(universe->room, COMBINED(ROWS(trace) & ROWS(way)))) return false;
    }
    return true;
}

// Whether an oscillator that is off the board, and the cells on it, would each go on as they do alone. The window at
// `corner` has the oscillator's `cells`.
INLINE bool leaves_neighbours_alone(Universe *universe, PlacedShape placed, int2 corner, Window cells) {
    local TeamRoom *room = universe->room;
    Area span = span_of(placed, universe->table) - corner.xyxy;
    if (!encloses(WHOLE_WINDOW, grown(span, CONTACT + 1))) return false;
    Window neighbours = read_window(universe->board, corner);
    Window next_neighbours = next_generation(room, neighbours, false);
    Window trace = COMBINED(ROWS(neighbours) | ROWS(next_neighbours));
    Window near = filled(grown(span, CONTACT));
    if (is_empty(room, COMBINED(ROWS(trace) & ROWS(near)))) return true;
    Window influenced = filled(grown(span, 1));
    int period = universe->table.tracks[placed.shape].generations;
    ROLLED for (int generation = 0; generation < period << period % 2; generation++) {
        Window together = next_generation(room, COMBINED(ROWS(cells) | ROWS(neighbours)), generation % 2);
        cells = next_generation(room, cells, generation % 2);
        Window differences = COMBINED((ROWS(together) ^ ROWS(cells) ^ ROWS(next_neighbours)) & ROWS(influenced));
        // Cells that touch are one object, even if neither needs the other.
        Window touched = with_neighbours(room, cells);
        if (!is_empty(room, COMBINED(ROWS(differences) | ROWS(touched) & ROWS(trace)))) return false;
        Window earlier = neighbours;
        neighbours = next_neighbours;
        next_neighbours = earlier;
    }
    return true;
}

// Lifts the known shapes that have a clear way out of one area. Returns the part of it that is still active.
INLINE Area lift_from(Universe *universe, Area area) {
    local TeamRoom *room = universe->room;
    int2 corner = window_around(area);
    Window first = read_window(universe->board, corner);
    Window second = next_generation(room, first, false);
    Window third = next_generation(room, second, true);
    Window trace = COMBINED(ROWS(first) | ROWS(second) | ROWS(third));
    Window near = filled(grown(area, 2) - corner.xyxy);
    Window changing = COMBINED((ROWS(first) ^ ROWS(third)) & ROWS(near));
    Window untried = changing;
    int2 seed;
    // Ships that fly too close to be lifted one by one may be known as a fleet.
    ROLLED for (bool is_together = true; first_cell(room, untried, &seed); is_together = false) {
        Window cluster = cluster_around(room, trace, is_together ? untried : filled((Area)(seed, seed + 1)));
        Shape shape;
        uint known = shape_of(room, cluster, first, 2, &shape) ? find_shape(room, universe->table, &shape) : NO_SHAPE;
        if (known == NO_SHAPE) {
            if (is_together) continue;
            break;
        }
        PlacedShape placed = {corner.x + shape.bounds.x, corner.y + shape.bounds.y, known};
        untried = COMBINED(ROWS(untried) & ~ROWS(cluster));
        if (!can_lift(universe, placed)) continue;
        Window own = COMBINED(ROWS(first) & ROWS(cluster));
        toggle(universe->board, corner, own);
        bool is_ship = any(universe->table.tracks[known].stride != 0);
        if (is_ship ? has_clear_way(universe, placed) : leaves_neighbours_alone(universe, placed, corner, own)) {
            universe->lists->lifted[universe->lifted_count++] = placed;
            team_sync();
            changing = COMBINED(ROWS(changing) & ~ROWS(cluster));
            // It may have been in the way of one that was tried before.
            untried = changing;
        } else {
            toggle(universe->board, corner, own);
        }
    }
    Area rest = bounds_of(room, changing);
    if (!rest.z) return EMPTY_AREA;
    // These changes are two generations ahead, so the area may stop two cells short of them.
    return clamp(rest + corner.xyxy, (Area)(area.xy, area.xy + 1), (Area)(area.zw - 1, area.zw));
}

// Lifts what it can from the areas of up to so many cells a side.
INLINE void lift(Universe *universe, int max_side) {
    ROLLED for (int index = universe->area_count - 1; index >= 0; index--) {
        if (longer_side(universe->areas[index]) > max_side) continue;
        Area rest = lift_from(universe, universe->areas[index]);
        if (!rest.z) rest = universe->areas[--universe->area_count];
        team_sync();
        universe->areas[index] = rest;
        team_sync();
    }
}

// Runs until nothing is active, and counts the passes that it takes.
INLINE bool run_until_quiet(Universe *universe, uint max_passes, uint *passes) {
    const Area NOTHING_SPANNED = (Area)(BOARD_SIDE, BOARD_SIDE, 0, 0);
    uint windows = 0;
    uint passes_in_stretch = 0;
    uint stalled_stretches = 0;
    // The box around the active areas of this stretch, and of the one before.
    Area spanned = NOTHING_SPANNED;
    Area spanned_before = NOTHING_SPANNED;
    ROLLED while (universe->area_count > 0) {
        if (universe->lifted_count > 0 && !put_back_threatened(universe)) return false;
        ROLLED for (int index = 0; index < universe->area_count; index++) spanned = union_of(spanned, universe->areas[index]);
        universe->used = union_of(universe->used, grown(spanned, PASS));
        *passes += 1;
        windows += universe->area_count;
        if (*passes > max_passes || windows > MAX_WINDOWS || !encloses(ROOM, universe->used)) return false;
        step_areas(universe);
        if (universe->area_count > MAX_AREAS) return false;
        if (universe->lifted_count > 0) advance_lifted(universe);

        bool ends_stretch = ++passes_in_stretch == STRETCH;
        if (ends_stretch) {
            // A search for something to lift moves an area's edges by up to two cells.
            stalled_stretches = all(abs_diff(spanned, spanned_before) <= 2) ? stalled_stretches + 1 : 0;
            if (stalled_stretches >= MAX_STALLED_STRETCHES) return false;
            spanned_before = spanned;
            spanned = NOTHING_SPANNED;
            passes_in_stretch = 0;
        }
        bool searches_all = ends_stretch || stalled_stretches > 0;
        if (searches_all || *passes % LIFT_INTERVAL == 0) lift(universe, searches_all ? WINDOW_SIDE : SHIP_SIDE);
    }
    return true;
}

// Takes the cluster around a cell off the board, and adds it to a report of `length` words so far.
INLINE bool collect_cluster(Universe *universe, int2 seed, global uint *report, uint *length) {
    // Cells above the seed have mostly been taken already.
    int2 in_window = (int2)(WINDOW_SIDE / 2, WINDOW_SIDE * 3 / 8);
    Window cells = read_window(universe->board, seed - in_window);
    Window seeds = filled((Area)(in_window, in_window + 1));
    Window cluster = cluster_around(universe->room, trace_of(universe->room, cells), seeds);
    Shape shape;
    if (!shape_of(universe->room, cluster, cells, 1, &shape) || *length + 1 + SMALL_SIDE > MAX_REPORT) return false;
    toggle(universe->board, seed - in_window, COMBINED(ROWS(cells) & ROWS(cluster)));
    uint known = find_shape(universe->room, universe->table, &shape);
    if (MEMBER == 0) report[*length] = known;
    *length += 1;
    if (known == NO_SHAPE) {
        global uint *rows = report + *length;
        EACH_SHAPE_ROW(&shape, rows[y] = row)
        ROLLED for (int y = shape.bounds.w - shape.bounds.y + MEMBER; y < SMALL_SIDE; y += TEAM) rows[y] = 0;
        *length += SMALL_SIDE;
    }
    return true;
}

// Reports the lifted shapes, and then one cluster of the board after another.
INLINE bool collect_remnants(Universe *universe, global uint *report, uint *length) {
    ROLLED for (int index = MEMBER; index < universe->lifted_count; index += TEAM)
        report[index] = universe->lists->lifted[index].shape;
    *length = universe->lifted_count;
    Area used = universe->used;
    ROLLED for (int2 corner = used.xy; corner.x < used.z; corner.x += WINDOW_SIDE) {
        ROLLED for (corner.y = used.y; corner.y < used.w; corner.y += WINDOW_SIDE) {
            int2 cell;
            ROLLED while (first_cell(universe->room, read_window(universe->board, corner), &cell))
                if (!collect_cluster(universe, corner + cell, report, length)) return false;
        }
    }
    return true;
}

INLINE void clear_board(global uint *board) {
    team_sync();
    ROLLED for (int word = MEMBER; word < BOARD_WORDS; word += TEAM) board[word] = 0;
    team_sync();
}

// Empties the board of each team.
kernel void clear_boards(global uint *boards) {
    clear_board(boards + get_group_id(0) * BOARD_WORDS);
}

// Each team takes one start after another. `counters` has the next start to take, and the words of `reports` in use.
//
// `Ending` and `Report` in src/engine/settler/endings.rs describe what it writes. A report is made in `drafts`.
#if TEAM == 1
// Without this hint, Intel's runtime for processors makes room for 16 work-items, which overflows the thread's stack.
__attribute__((vec_type_hint(uint4)))
#endif
kernel __attribute__((reqd_work_group_size(TEAM, 1, 1)))
void settle(global const uint *starts, uint start_count, uint max_passes, global const uint *slots, uint hash_shift,
            global const uint *shapes, global const Track *tracks, global uint *boards, global uint *drafts,
            global uint *counters, global Ending *endings, global uint *reports, uint max_report_words) {
    local Lists lists;
    global uint *draft = drafts + get_group_id(0) * MAX_REPORT;
    ROLLED for (;;) {
        uint start = team_max(&lists.room, MEMBER == 0 ? atomic_inc(&counters[0]) : 0);
        if (start >= start_count) return;
        Area first_area = (Area)(0, 0, SMALL_SIDE, SMALL_SIDE) + (BOARD_SIDE - SMALL_SIDE) / 2;
        Universe universe = {
            .board = boards + get_group_id(0) * BOARD_WORDS,
            .lists = &lists,
            .room = &lists.room,
            .areas = lists.areas[0],
            .area_count = add_area(lists.areas[0], 0, first_area),
            .lifted_count = 0,
            .used = first_area,
            .table = {slots, hash_shift, shapes, tracks},
        };
        toggle(universe.board, first_area.xy, window_of_small(starts + (size_t)start * SMALL_SIDE));
        uint passes = 0;
        uint length = 0;
        Ending ending = {GIVEN_UP, 0, 0};
        if (run_until_quiet(&universe, max_passes, &passes) && collect_remnants(&universe, draft, &length)) {
            uint first = team_max(&lists.room, MEMBER == 0 ? atomic_add(&counters[1], length) : 0);
            team_sync();
            if (first + length <= max_report_words) {
                ROLLED for (uint word = MEMBER; word < length; word += TEAM) reports[first + word] = draft[word];
                ending = (Ending){passes * PASS, first, length};
            }
        } else {
            clear_board(universe.board);
        }
        if (MEMBER == 0) endings[start] = ending;
    }
}
