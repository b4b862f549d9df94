// Everything done to bit planes together, apart from stepping them. Follows states.cl.

// How often a coordinate has passed the edges of a side, rounded down. Division is the rare case.
INLINE long crossings(long at, long side) {
    if (at >= -side && at < 2 * side) return (at >= side) - (at < 0);
    return at < 0 ? (at + 1) / side - 1 : at / side;
}

// Where a coordinate along a seam ends up after crossing it so many times. `seam.x` says whether the seam is
// twisted, and `seam.y` is its shift.
INLINE long crossed(int2 seam, long times, long along, long side) {
    if (!seam.x) return along + times * seam.y;
    return times & 1 ? side - 1 - along + seam.y : along;
}

// The twin of `Topology::cell_seen_at`, counted from the grid's corner.
INLINE long2 cell_seen_at(long x, long y, long width, long height, int4 seams, uint is_sphere) {
    if (is_sphere) {
        long2 nearest = (long2)(clamp(x, 0L, width - 1), clamp(y, 0L, height - 1));
        return nearest.x != x && nearest.y != y ? nearest : nearest.yx;
    }
    long down = crossings(y, height);
    x = crossed(seams.lo, down, x, width);
    long across = crossings(x, width);
    y = crossed(seams.hi, across, y - down * height, height);
    return (long2)(x - across * width, y - crossings(y, height) * height);
}

// Copies the words around the grid, adding what is seen up to `reach` columns past its edges. A work-item
// has one word: first of the rows above and below, then of the chunks before `sides.x` and from `sides.y` on.
kernel void join_edges(PLANES(in), PLANES(out), uint planes, int4 shape, int4 inside, int2 sides, int reach,
                       int4 seams, uint is_sphere) {
    LIST(in);
    LIST(out);
    long width = inside.z - inside.x;
    long height = inside.w - inside.y;
    long side_chunks = sides.x + shape.z - sides.y;
    long chunk = get_global_id(0) / 4;
    long word = get_global_id(0) % 4;
    long whole_rows = (shape.y - height) * shape.z;
    if (chunk >= whole_rows + height * side_chunks) return;
    long row, column;
    if (chunk < whole_rows) {
        row = chunk / shape.z;
        column = chunk - row * shape.z;
        row += row < inside.y ? 0 : height;
    } else {
        row = (chunk - whole_rows) / side_chunks;
        column = chunk - whole_rows - row * side_chunks;
        column += column < sides.x ? 0 : sides.y - sides.x;
        row += inside.y;
    }
    uint seen[MOST_PLANES] = {0};
    for (int bit = 0; bit < 32 && reach; bit++) {
        long x = 128 * column + 4 * bit + word - inside.x;
        long y = row - inside.y;
        if (x < -reach || x >= width + reach || (x >= 0 && x < width && y >= 0 && y < height))
            continue;
        long2 cell = cell_seen_at(x, y, width, height, seams, is_sphere) + convert_long2(inside.lo);
        size_t source = 4 * (cell.y * shape.z + (cell.x >> 7)) + (cell.x & 3);
        UNROLL for (int plane = 0; plane < MOST_PLANES; plane++)
            if (plane < planes)
                seen[plane] |= (((global uint *)in[plane])[source] >> (cell.x >> 2 & 31) & 1) << bit;
    }
    size_t target = 4 * (row * shape.z + column) + word;
    UNROLL for (int plane = 0; plane < MOST_PLANES; plane++)
        if (plane < planes)
            ((global uint *)out[plane])[target] = ((global uint *)in[plane])[target] | seen[plane];
}

// The twin of `Blocks::fading_coverage`, for blocks of 2^level cells a side, the first of them at `corner`.
// The work-items in one column of a group share a block's rows.
kernel void survey_fading(PLANES(in), uint planes, int4 shape, long2 corner, uint level, uint2 size, uint full,
                          uint8 ages, global uchar *coverage, local ulong *sums) {
    LIST(in);
    long side = 1L << level;
    long share = side / get_local_size(1);
    long left = corner.x + (long)get_global_id(0) * side;
    long top = corner.y + (long)get_global_id(1) * share;
    long right = min(left + side, (long)shape.x);
    long bottom = min(top + share, (long)shape.y);
    left = max(left, 0L);
    uint lost[8];
    vstore8(ages, 0, lost);
    ulong vigour = 0;
    for (long column = left >> 7; 128 * column < right && left < right; column++) {
        Chunk wanted = chunk_span(left - 128 * column, right - 128 * column);
        for (long y = max(top, 0L); y < bottom; y++) {
            vigour += full * chunk_population(in[0][y * shape.z + column] & wanted);
            UNROLL for (int plane = 1; plane < MOST_PLANES; plane++)
                if (plane < planes)
                    vigour -= chunk_population(in[plane][y * shape.z + column] & wanted) * lost[plane - 1];
        }
    }
    local ulong *shares = sums + get_local_id(0) * get_local_size(1);
    shares[get_local_id(1)] = vigour;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(1) || get_global_id(0) >= size.x) return;
    for (int other = 1; other < get_local_size(1); other++) vigour += shares[other];
    coverage[get_group_id(1) * size.x + get_global_id(0)] = coverage_of(vigour, level, full);
}
