// Everything done to a grid apart from stepping it. Follows chunks.cl.
//
// `shape` is the grid's width and height in cells, and its row length in chunks. Coordinates count
// from its top-left cell. What lies past the width is scratch, and is never read as cells.

#define WIDTH shape.x
#define HEIGHT shape.y
#define ROW(grid, y) (grid + (size_t)(y) * shape.z)

// A random word for each value of a counter.
INLINE ulong mix_counter(ulong counter) {
    ulong z = (counter + 1) * 0x9e3779b97f4a7c15UL;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9UL;
    z = (z ^ z >> 27) * 0x94d049bb133111ebUL;
    return z ^ z >> 31;
}

// 64 cells of a soup, each alive with a `chance` out of 2^CHANCE_BITS. The twin of `Soup::word` in
// src/life/soup.rs.
INLINE ulong soup_word(ulong seed, uint chance, long column, long row) {
    if (chance == 0 || chance >> CHANCE_BITS) return chance ? ~0UL : 0;
    ulong key = mix_counter(mix_counter(seed) + (ulong)row) + ((ulong)column << 4);
    ulong word = 0;
    for (uint digit = 31 - clz(chance & -chance); digit < CHANCE_BITS; digit++) {
        ulong random = mix_counter(key + digit);
        word = chance >> digit & 1 ? word | random : word & random;
    }
    return word;
}

// Replaces `area` (left, top, right, bottom) by the soup whose top-left cell is `corner`.
kernel void fill(global Chunk *grid, int4 shape, int4 area, long2 corner, ulong seed, uint chance) {
    long index = area.x / 64 + (long)get_global_id(0);
    long x = 64 * index;
    long y = area.y + (long)get_global_id(1);
    if (x >= area.z || y >= area.w) return;
    long column = (x - corner.x) >> 6;
    long shift = (x - corner.x) & 63;
    ulong cells = soup_word(seed, chance, column, y - corner.y) >> shift;
    if (shift) cells |= soup_word(seed, chance, column + 1, y - corner.y) << (64 - shift);
    ulong inside = bit_span(area.x - x, area.z - x);
    if (~inside) cells = bitselect(read_cells(ROW(grid, y), index), cells, inside);
    write_cells(ROW(grid, y), index, cells);
}

// Blends in tiles of 64 by 64 cells. Under each live cell, `effect` clears (x) and then flips (y).
kernel void blend_tiles(global Chunk *grid, int4 shape, global const int2 *places, global const ulong *tiles,
                        uint count, uint2 effect) {
    size_t row = get_global_id(0);
    size_t tile = get_global_id(1);
    if (row >= 64 || tile >= count) return;
    ulong cells = tiles[64 * tile + row];
    if (!cells) return;
    global Chunk *target = ROW(grid, 64L * places[tile].y + row);
    ulong kept = read_cells(target, places[tile].x) & (effect.x ? ~cells : ~0UL);
    write_cells(target, places[tile].x, effect.y ? kept ^ cells : kept);
}

// Copies out a rectangle of tiles (left, top, columns, rows), with the cells outside `area` dead.
kernel void read_tiles(global const Chunk *grid, int4 shape, int4 area, int4 batch, global ulong *tiles) {
    long column = get_global_id(0);
    long down = get_global_id(1);
    if (column >= batch.z || down >= 64L * batch.w) return;
    long index = batch.x + column;
    long y = 64L * batch.y + down;
    ulong cells = y >= area.y && y < area.w ? read_cells(ROW(grid, y), index) : 0;
    tiles[64 * (down / 64 * batch.z + column) + down % 64] = cells & bit_span(area.x - 64 * index, area.z - 64 * index);
}

// Fills a new grid from an old one, in which its top-left chunk lies at `offset`.
kernel void relocate(global Chunk *grid, int4 shape, global const Chunk *old, int4 old_shape, long2 offset) {
    long column = get_global_id(0);
    long y = get_global_id(1);
    if (column >= shape.z || y >= HEIGHT) return;
    long2 from = (long2)(column, y) + offset;
    bool is_in_old = from.x >= 0 && from.x < old_shape.z && from.y >= 0 && from.y < old_shape.y;
    ROW(grid, y)[column] = is_in_old ? old[from.y * old_shape.z + from.x] : (Chunk)(0);
}

// The 64 cells of a torus's row from column x on.
INLINE ulong wrapped_cells(global const Chunk *row, long x, long width) {
    ulong cells = 0;
    x = (x % width + width) % width;
    for (long filled = 0; filled < 64;) {
        long taken = min(64 - x % 64, width - x);
        cells |= (read_cells(row, x / 64) >> x % 64 & bit_span(0, taken)) << filled;
        filled += taken;
        x = x + taken == width ? 0 : x + taken;
    }
    return cells;
}

// The step kernels see a row as a ring of whole chunks. Where a torus ends inside a chunk, this pads
// both ends of the row with 64 cells from the other, which is good for as many generations.
kernel void wrap_margins(global Chunk *grid, int4 shape) {
    size_t y = get_global_id(0);
    if (y >= HEIGHT) return;
    global Chunk *row = ROW(grid, y);
    long seam = WIDTH / 64;
    write_cells(row, seam, wrapped_cells(row, 64 * seam, WIDTH));
    write_cells(row, seam + 1, wrapped_cells(row, 64 * seam + 64, WIDTH));
    write_cells(row, 2 * shape.z - 1, wrapped_cells(row, -64, WIDTH));
}

// Counts the cells and finds their box. `totals` starts at zero, and gets the population's low and high words, then
// the greatest ~left, ~top, right and bottom. A work-item takes `rows` rows of one column of chunks.
kernel void stats(global const Chunk *grid, int4 shape, int rows, global uint *totals) {
    local uint group_totals[5];
    bool is_first_item = get_local_id(0) == 0 && get_local_id(1) == 0;
    if (is_first_item)
        for (int i = 0; i < 5; i++) group_totals[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    long column = get_global_id(0);
    long first = get_global_id(1) * rows;
    long end = column < shape.z ? min(first + rows, (long)HEIGHT) : 0;
    Chunk inside = chunk_span(0, WIDTH - 128 * column);
    Chunk seen = 0;
    uint population = 0;
    uint top = ~0u;
    uint bottom = 0;
    _Pragma("unroll 4") for (long y = first; y < end; y++) {
        Chunk cells = ROW(grid, y)[column] & inside;
        uint live = chunk_population(cells);
        population += live;
        seen |= cells;
        top = live ? min(top, (uint)y) : top;
        bottom = live ? (uint)y + 1 : bottom;
    }
    if (population) {
        const uint4 word = (uint4)(0, 1, 2, 3);
        uint4 left = select(4 * (31 - clz(seen & -seen)) + word, (uint4)(128), seen == 0);
        uint4 right = select(4 * (31 - clz(seen)) + word + 1, (uint4)(0), seen == 0);
        atomic_add(group_totals, population);
        atomic_max(group_totals + 1, ~(128 * (uint)column + min(min(left.x, left.y), min(left.z, left.w))));
        atomic_max(group_totals + 2, ~top);
        atomic_max(group_totals + 3, 128 * (uint)column + max(max(right.x, right.y), max(right.z, right.w)));
        atomic_max(group_totals + 4, bottom);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (is_first_item && group_totals[0]) {
        if (atomic_add(totals, group_totals[0]) > ~group_totals[0]) atomic_inc(totals + 1);
        for (int i = 1; i < 5; i++) atomic_max(totals + 1 + i, group_totals[i]);
    }
}

// The twin of `Blocks::coverage`, for blocks of 2^level cells a side, the first of them at `corner`.
// A block is shared among `lanes` work-items across, and all the rows of their group.
kernel void survey(global const Chunk *grid, int4 shape, long2 corner, uint level, uint2 size, uint lanes,
                   global uchar *coverage, local ulong *counts) {
    uint block = (uint)get_global_id(0) / lanes;
    uint lane = (uint)get_global_id(0) % lanes;
    uint sharers = get_local_size(1);
    long side = 1L << level;
    long share = side >> (31 - clz(sharers));
    long left = corner.x + block * side;
    long top = corner.y + (long)get_global_id(1) * share;
    long right = min(left + side, (long)WIDTH);
    long bottom = min(top + share, (long)HEIGHT);
    left = max(left, 0L);
    top = max(top, 0L);
    ulong live = 0;
    for (long column = (left >> 7) + lane; 128 * column < right && left < right; column += lanes) {
        Chunk inside = chunk_span(left - 128 * column, right - 128 * column);
        _Pragma("unroll 8") for (long y = top; y < bottom; y++)
            live += chunk_population(ROW(grid, y)[column] & inside);
    }
    local ulong *shares = counts + get_local_id(0) * sharers;
    shares[get_local_id(1)] = live;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(1) || lane || block >= size.x) return;
    for (uint other = 1; other < lanes * sharers; other++) live += shares[other];
    coverage[get_group_id(1) * size.x + block] = coverage_of(live, level, 1);
}
