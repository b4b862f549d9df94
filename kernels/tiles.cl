// A universe as tiles, of which only the restless are stepped. Follows states.cl.
//
// A tile is up to 64 cells square, and each of its planes is 64 rows with the leftmost cell in the lowest bit.
// Tiles are found through a hash table, so that the device can make and wake them without the host. None is
// ever removed: when the table is full, the host has those that are not empty moved to a new one.
//
// `grid` is the width and height, and whether each pair of edges is a wall. It is cut up as in src/engine/tiling.rs.
// A tile's key is 1 more than its column plus 65536 times its row.
//
// The file is compiled twice: for a rule, which defines STORED, to get `step_tiles`, and without one for the rest.

// The work-items that share a tile.
#define TEAM 32
#define IN_TEAMS kernel __attribute__((reqd_work_group_size(TEAM, 1, 1)))

// An entry of the hash table.
typedef struct {
    // A key of 0 marks a free slot. Tile 0 is empty, and stands for all that have no cells yet.
    uint key, tile;
    // One more than the last pass for which it was woken.
    uint woken;
} Slot;

// The table's counters. The host reads them as `Counts` in src/engine/opencl/tiles/table.rs.
typedef struct {
    // The slots and the tiles in use, and how many are awake for even and for odd passes.
    uint keys, tiles, awake[2];
    // The passes that have been stepped, and that have been committed. Both stand still once the table is full.
    uint stepped, committed;
} Counts;

// The first arguments of most kernels here. `awake` lists slots, for even passes and then for odd ones. `keys` and
// `cells` are indexed by tile.
#define TABLE \
    global Slot *slots, uint slot_count, global uint *awake, global Counts *counts, global uint *keys, \
    global ulong *cells, uint planes, int4 grid
#define PLANE(buffer, tile, plane) (buffer + ((size_t)(tile) * planes + (plane)) * 64)

// The first cell of a tile along a side. The last tile starts early if it would be under half the size.
INLINE int tile_start(int index, int length) {
    return 64 * index >= length ? length : min(64 * index, length - 32);
}

// A tile's left, top, right and bottom edges.
INLINE int4 area_of(uint key, int4 grid) {
    int x = (key - 1) & 0xffff;
    int y = (key - 1) >> 16;
    return (int4)(tile_start(x, grid.x), tile_start(y, grid.y), tile_start(x + 1, grid.x), tile_start(y + 1, grid.y));
}

// The key of a tile's neighbour, or 0 behind a wall. Directions are 0 to 8 in reading order.
INLINE uint neighbour_key(uint key, int direction, int4 grid) {
    int2 count = (grid.lo + 63) / 64;
    int2 place = (int2)((key - 1) & 0xffff, (key - 1) >> 16) + (int2)(direction % 3 - 1, direction / 3 - 1);
    int2 is_outside = place < 0 || place >= count;
    place += select((int2)(0), select(-count, count, place < 0), is_outside);
    return any(is_outside && grid.hi != 0) ? 0 : ((uint)place.x | (uint)place.y << 16) + 1;
}

// The slot at which the search for a key starts.
INLINE uint home_slot(uint key, uint slot_count) {
    return mul_hi((key ^ key >> 15) * 0x9e3779b1u, slot_count);
}

// The tile with this key, or the empty tile 0 if there is none.
INLINE uint find_tile(uint key, global const Slot *slots, uint slot_count) {
    uint slot = home_slot(key, slot_count);
    while (slots[slot].key && slots[slot].key != key) slot = slot + 1 < slot_count ? slot + 1 : 0;
    return slots[slot].tile;
}

// The slot with this key, which is claimed if there is none.
INLINE uint find_or_claim_slot(uint key, global Slot *slots, uint slot_count, global Counts *counts) {
    for (uint slot = home_slot(key, slot_count);; slot = slot + 1 < slot_count ? slot + 1 : 0) {
        uint found = atomic_cmpxchg(&slots[slot].key, 0, key);
        if (!found) atomic_inc(&counts->keys);
        if (!found || found == key) return slot;
    }
}

// The slot's tile, which is given room for cells if it has none yet.
INLINE uint ensure_tile(global Slot *slot, uint key, global Counts *counts, global uint *keys) {
    if (!slot->tile) keys[slot->tile = atomic_inc(&counts->tiles)] = key;
    return slot->tile;
}

// Lists the tile with this key as awake for a pass, unless it already is.
INLINE void wake(uint key, uint pass, global Slot *slots, uint slot_count, global uint *awake, global Counts *counts) {
    if (!key) return;
    uint slot = find_or_claim_slot(key, slots, slot_count, counts);
    if (atomic_xchg(&slots[slot].woken, pass + 1) != pass + 1)
        awake[pass % 2 * slot_count + atomic_inc(counts->awake + pass % 2)] = slot;
}

#ifndef STORED
// Empties the table. Tile 0 is also cleared in `spare`, which takes the place of `cells` when tiles are next moved.
kernel void reset(TABLE, global ulong *spare) {
    size_t index = get_global_id(0);
    if (index < slot_count) slots[index] = (Slot){0, 0, 0};
    if (index < 64 * planes) cells[index] = spare[index] = 0;
    if (index == 0) *counts = (Counts){0, 1, {0, 0}, 0, 0};
}

// Takes over the tiles of an old table that are not empty, and wakes them and their neighbours.
IN_TEAMS void move_tiles(TABLE, global const uint *old_keys, global const ulong *old_cells) {
    local uint is_filled, tile;
    uint old = get_global_id(0) / TEAM + 1;
    uint key = old_keys[old];
    uint item = get_local_id(0);
    if (!item) is_filled = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (PLANE(old_cells, old, 0)[item] | PLANE(old_cells, old, 0)[item + TEAM])
        atomic_or(&is_filled, 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (is_filled && !item)
        tile = ensure_tile(slots + find_or_claim_slot(key, slots, slot_count, counts), key, counts, keys);
    if (is_filled && item < 9)
        wake(neighbour_key(key, item, grid), 0, slots, slot_count, awake, counts);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint row = item; is_filled && row < 64 * planes; row += TEAM)
        PLANE(cells, tile, 0)[row] = PLANE(old_cells, old, 0)[row];
}

// The twin of `StateTile::blended`. Under each filled cell, `effect` clears (x) and then flips (y).
IN_TEAMS void blend_tiles(TABLE, global const uint *places, global const ulong *tiles, uint2 effect) {
    local uint old, tile;
    uint index = get_global_id(0) / TEAM;
    if (!get_local_id(0)) {
        global Slot *slot = slots + find_or_claim_slot(places[index], slots, slot_count, counts);
        old = slot->tile;
        tile = ensure_tile(slot, places[index], counts, keys);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint row = get_local_id(0); row < 64; row += TEAM) {
        ulong under = PLANE(tiles, index, 0)[row];
        ulong kept = effect.x ? 0 : PLANE(cells, old, 0)[row];
        ulong placed = effect.y ? ~kept : kept;
        for (uint plane = 0; plane < planes; plane++)
            PLANE(cells, tile, plane)[row] =
                PLANE(cells, old, plane)[row] & ~under | PLANE(tiles, index, plane)[row] & placed;
    }
}

// Kills the cells in `area` (left, top, right, bottom). A team takes a tile.
IN_TEAMS void clear_area(TABLE, int4 area) {
    uint tile = get_global_id(0) / TEAM + 1;
    int4 own = area_of(keys[tile], grid);
    for (int row = get_local_id(0); row < 64; row += TEAM)
        for (uint plane = 0; plane < planes && own.y + row >= area.y && own.y + row < area.w; plane++)
            PLANE(cells, tile, plane)[row] &= ~bit_span(area.x - own.x, area.z - own.x);
}

// Copies the `wanted` tiles out, one after the other.
IN_TEAMS void read_tiles(TABLE, global const uint *wanted, global ulong *tiles) {
    uint index = get_global_id(0) / TEAM;
    for (uint row = get_local_id(0); row < 64 * planes; row += TEAM)
        PLANE(tiles, index, 0)[row] = PLANE(cells, wanted[index], 0)[row];
}

// Adds to a count of two words, of which the low one comes first.
INLINE void add_to(global uint *count, uint amount) {
    if (atomic_add(count, amount) > ~amount) atomic_inc(count + 1);
}

// Counts the cells and finds their box, into `totals` as in grid.cl. A work-item takes a tile.
kernel void stats(TABLE, global uint *totals) {
    uint tile = get_global_id(0) + 1;
    uint population = 0;
    if (tile >= counts->tiles) return;
    ulong columns = 0;
    ulong rows = 0;
    for (int row = 0; row < 64; row++) {
        ulong filled = PLANE(cells, tile, 0)[row];
        population += popcount(filled);
        columns |= filled;
        rows |= (ulong)(filled != 0) << row;
    }
    if (!population) return;
    int4 area = area_of(keys[tile], grid);
    add_to(totals, population);
    atomic_max(totals + 2, ~(uint)(area.x + 63 - clz(columns & -columns)));
    atomic_max(totals + 3, ~(uint)(area.y + 63 - clz(rows & -rows)));
    atomic_max(totals + 4, (uint)(area.x + 64 - clz(columns)));
    atomic_max(totals + 5, (uint)(area.y + 64 - clz(rows)));
}

// A survey is this kernel and the next two. A block's vigour is as in `coverage_of`.
kernel void clear_vigours(global ulong *vigours, uint2 size) {
    if (get_global_id(0) < size.x && get_global_id(1) < size.y)
        vigours[get_global_id(1) * size.x + get_global_id(0)] = 0;
}

// Adds each tile to the blocks that it meets, which are as in `survey_fading`. A work-item takes eight rows.
kernel void add_vigours(TABLE, long2 corner, uint level, uint2 size, uint full, uint8 ages, global uint *vigours) {
    uint tile = get_global_id(0) / 8 + 1;
    uint first = get_global_id(0) % 8 * 8;
    uint lost[8];
    if (tile >= counts->tiles) return;
    vstore8(ages, 0, lost);
    long2 origin = convert_long2(area_of(keys[tile], grid).lo) - corner;
    long right = min(origin.x + 64, (long)size.x << level);
    long bottom = min(origin.y + first + 8, (long)size.y << level);
    for (long top = max(origin.y + first, 0L), end; top < bottom; top = end) {
        end = min(((top >> level) + 1) << level, bottom);
        for (long left = max(origin.x, 0L), next; left < right; left = next) {
            next = ((left >> level) + 1) << level;
            ulong wanted = bit_span(left - origin.x, next - origin.x);
            uint vigour = 0;
            for (long row = top - origin.y; row < end - origin.y; row++) {
                vigour += full * popcount(PLANE(cells, tile, 0)[row] & wanted);
                for (uint plane = 1; plane < planes; plane++)
                    vigour -= lost[plane - 1] * popcount(PLANE(cells, tile, plane)[row] & wanted);
            }
            if (vigour) add_to(vigours + 2 * ((top >> level) * size.x + (left >> level)), vigour);
        }
    }
}

kernel void find_coverage(global const uint2 *vigours, uint level, uint2 size, uint full, global uchar *coverage) {
    if (get_global_id(0) >= size.x || get_global_id(1) >= size.y) return;
    size_t block = get_global_id(1) * size.x + get_global_id(0);
    coverage[block] = coverage_of(upsample(vigours[block].y, vigours[block].x), level, full);
}

// Keeps the results of `step_tiles`, and wakes the tiles that see them change.
IN_TEAMS void commit(TABLE, global const ulong *results, global const uint *disturbed, uint pass) {
    local uint tile;
    uint count = counts->stepped == pass + 1 ? counts->awake[pass % 2] : 0;
    uint item = get_local_id(0);
    if (counts->stepped == pass + 1 && !get_global_id(0)) counts->committed = pass + 1;
    for (uint index = get_group_id(0); index < count; index += get_num_groups(0)) {
        global Slot *slot = slots + awake[pass % 2 * slot_count + index];
        uint directions = disturbed[index];
        if (directions && !item) tile = ensure_tile(slot, slot->key, counts, keys);
        if (item < 9 && directions >> item & 1)
            wake(neighbour_key(slot->key, item, grid), pass + 1, slots, slot_count, awake, counts);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint row = item; directions && row < 64 * planes; row += TEAM)
            PLANE(cells, tile, 0)[row] = PLANE(results, index + 1, 0)[row];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

#else
// A tile is stepped in a window of 128 cells square, which starts 32 cells above and to the left of it. A work-item
// has four of its rows. Unlike a grid's chunks, their words are not interleaved.
#define ROWS 4

// The row signals of 128 cells in their natural order.
INLINE Row row_of(Chunk cell) {
    return row_from(cell << 1 | (Chunk)(0, cell.xyz >> 31), cell, cell >> 1 | (Chunk)(cell.yzw << 31, 0));
}

INLINE Chunk joined(ulong low, ulong high) {
    return (Chunk)((uint)low, (uint)(low >> 32), (uint)high, (uint)(high >> 32));
}

// A bit for each of the three tiles along an axis that sees a change from `first` to `last`.
INLINE uint seen_from(int first, int last, int size, int generations) {
    return (uint)(first < generations) | 2 | (uint)(last >= size - generations) << 2;
}

// Steps the awake tiles from `part.x` up to `part.y`. For each it leaves the new cells, and a bit for each
// neighbour that sees them change.
IN_TEAMS void step_tiles(TABLE, global ulong *results, global uint *disturbed, uint pass, uint capacity, uint2 part,
                         int generations, uint is_odd) {
    local uint around[9], directions;
    local int2 sizes[9];
    local Chunk ends[2][SEEN][TEAM];
    uint count = counts->awake[pass % 2];
    uint item = get_local_id(0);
    // Each of them may need room for its cells, and slots for its neighbours.
    bool can_step = counts->committed == pass && counts->tiles + count <= capacity &&
                    counts->keys + 8 * count <= slot_count / 4 * 3;
    if (can_step && !get_global_id(0)) {
        counts->stepped = pass + 1;
        counts->awake[1 - pass % 2] = 0;
    }
    count = can_step ? min(count, part.y) : 0;

    for (uint index = part.x + get_group_id(0); index < count; index += get_num_groups(0)) {
        if (item < 9) {
            uint key = neighbour_key(slots[awake[pass % 2 * slot_count + index]].key, item, grid);
            int4 area = area_of(key, grid);
            around[item] = key ? find_tile(key, slots, slot_count) : 0;
            sizes[item] = key ? area.hi - area.lo : 0;
        }
        if (!item) directions = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        int width = sizes[4].x;
        int height = sizes[4].y;
        int top = ROWS * (int)item - 32;
        int left = sizes[3].x ? 0 : 32;
        int right = sizes[5].x ? 128 : 32 + width;
        int first_row = sizes[1].y ? -32 : 0;
        int end_row = sizes[7].y ? 96 : height;
        Chunk columns_inside = joined(bit_span(left, right), bit_span(0, right - 64));

        Coded rows[ROWS];
        UNROLL for (int r = 0; r < ROWS; r++) {
            int y = top + r;
            int band = y < 0 ? 0 : y < height ? 3 : 6;
            int row = (y < 0 ? y + sizes[1].y : y < height ? y : y - height) & 63;
            Stored stored;
            UNROLL for (int plane = 0; plane < STORED; plane++) {
                ulong west = PLANE(cells, around[band], plane)[row];
                ulong own = PLANE(cells, around[band + 1], plane)[row];
                ulong east = PLANE(cells, around[band + 2], plane)[row];
                stored.plane[plane] =
                    joined(west >> max(sizes[3].x - 32, 0) | own << 32, own >> 32 | east << (width - 32));
            }
            rows[r] = encoded(stored);
        }

#define EACH_SEEN UNROLL for (int seen = 0; seen < SEEN; seen++)
        for (int generation = 0; generation < generations; generation++) {
            EACH_SEEN {
                ends[0][seen][item] = rows[0].plane[seen];
                ends[1][seen][item] = rows[ROWS - 1].plane[seen];
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            Row above[SEEN], middle[SEEN], below[SEEN];
            EACH_SEEN {
                above[seen] = row_of(ends[1][seen][(item - 1) % TEAM]);
                middle[seen] = row_of(rows[0].plane[seen]);
            }
            UNROLL for (int r = 0; r < ROWS; r++) {
                EACH_SEEN below[seen] =
                    row_of(r + 1 < ROWS ? rows[(r + 1) % ROWS].plane[seen] : ends[0][seen][(item + 1) % TEAM]);
                rows[r] = stepped_row(above, middle, below, rows[r], (is_odd + generation) & 1, r);
                EACH_SEEN {
                    if (WALLED)
                        rows[r].plane[seen] &= top + r >= first_row && top + r < end_row ? columns_inside : (Chunk)(0);
                    COPY_ROW(above[seen], middle[seen]);
                    COPY_ROW(middle[seen], below[seen]);
                }
            }
            barrier(CLK_LOCAL_MEM_FENCE);
        }

        uint seen_by = 0;
        UNROLL for (int r = 0; r < ROWS; r++) {
            int y = top + r;
            if (y < 0 || y >= 64) continue;
            Stored stored = decoded(rows[r]);
            ulong changes = 0;
            UNROLL for (int plane = 0; plane < STORED; plane++) {
                ulong next =
                    y < height ? upsample(stored.plane[plane].z, stored.plane[plane].y) & bit_span(0, width) : 0;
                changes |= next ^ PLANE(cells, around[4], plane)[y];
                PLANE(results, index + 1, plane)[y] = next;
            }
            uint across = seen_from(63 - clz(changes & -changes), 63 - clz(changes), width, generations);
            uint down = seen_from(y, y, height, generations);
            if (changes) seen_by |= across * ((down & 1) | 8 | (down & 4) << 4);
        }
        if (seen_by) atomic_or(&directions, seen_by);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (!item) disturbed[index] = directions;
    }
}
#endif
