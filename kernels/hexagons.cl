// Draws blocks as hexagons or triangles. Follows conways.cl. The twin of src/render/cpu/hexagons.rs, with
// the plan from src/render/lattice.rs.

// Finds the two blocks whose centres are nearest to a place. Each has its column and row in `xy`, and its squared
// distance, less a constant, in `z`.
INLINE void two_nearest(int2 place, int3 *nearest, int3 *second) {
    const int one = 1 << FRACTION_BITS;
    int2 block = place >> FRACTION_BITS;
    int u = place.x & (one - 1);
    int v = place.y & (one - 1);
    // The place lies in a triangle of centres, and the nearest two are among its corners.
    int3 first = (int3)(block, 0);
    int3 last = (int3)(block + 1, one - u - v);
    int3 side = u > v ? (int3)(block.x + 1, block.y, one - 2 * u + v)
                      : (int3)(block.x, block.y + 1, one - 2 * v + u);
    int3 closer = first.z <= last.z ? first : last;
    int3 farther = first.z <= last.z ? last : first;
    *nearest = side.z < closer.z ? side : closer;
    *second = side.z < closer.z ? closer : side.z < farther.z ? side : farther;
}

// As `two_nearest`, among triangles. Only the difference of the two `z` means anything.
INLINE void two_nearest_triangles(int2 place, int borders, int3 *nearest, int3 *second) {
    const int one = 1 << FRACTION_BITS;
    int column = place.x >> FRACTION_BITS;
    int row = (place.y + one / 2) >> FRACTION_BITS;
    int below_middle = place.y - row * one;
    // 1 if the block in `column` points down, -1 if it points up, and 0 for a rectangle.
    int direction = borders == BORDERS_RECTANGLES ? 0 : 1 - 2 * ((column + row + borders) & 1);
    int past_border = (place.x & (one - 1)) - (one / 2 - direction * below_middle);
    int is_right = past_border >= 0;
    int to_base = is_right ? direction : -direction;
    // A slanted side is nearer than along the row by the sine of 60 degrees, which is 222 out of 256.
    int side_gap = (int)abs(past_border) * 222 >> 7;
    int base_gap = (one / 2 - to_base * below_middle) * 222 >> 6;
    *nearest = (int3)(column + is_right, row, 0);
    *second = base_gap < side_gap ? (int3)(column + is_right, row + to_base, base_gap)
                                  : (int3)(column + 1 - is_right, row, side_gap);
}

// Draws one pixel from the `colours` of the blocks. `places`, `grid`, `pixel` and `borders` are the fields of `Lattice`.
// `lines` holds the places among the inks of the fine line, the grid's edge and its outside, and the fine line's strength.
kernel void draw_hexagons(global const uchar4 *colours, uint2 blocks, global const int2 *places, int4 grid, int pixel, int borders,
                          global const uchar4 *inks, uint4 lines, uint2 size, write_only image2d_t picture) {
    PLACE_WITHIN(place, size);
    int3 found[2];
    int2 fixed = places[place.x] + places[size.x + place.y];
    if (borders == BORDERS_HEXAGONS) two_nearest(fixed, found, found + 1);
    else two_nearest_triangles(fixed, borders, found, found + 1);
    uint4 colour[2];
    int inside_count = 0;
    for (int n = 0; n < 2; n++) {
        bool is_inside = all(found[n].xy >= grid.lo && found[n].xy < grid.hi);
        uint block = min((uint)(found[n].y * (int)blocks.x + found[n].x), blocks.x * blocks.y - 1);
        colour[n] = convert_uint4(is_inside ? colours[block] : inks[lines.z]);
        inside_count += is_inside;
    }
    // How far the pixel's middle is from the border between the two, out of 256 for a pixel.
    uint depth = min(found[1].z - found[0].z, 2 * pixel) * ((128 << 16) / pixel) >> 16;
    uint4 mixed = mix_light(colour[0], colour[1], sub_sat(128u, depth));
    // The border is a fine line if both blocks are on the grid, and the grid's edge if only one is.
    uint strength = inside_count == 2 ? lines.w : 256 * inside_count;
    uint4 ink = convert_uint4(inks[inside_count == 2 ? lines.x : lines.y]);
    write_pixel(picture, place, convert_uchar4_sat(blend(mixed, ink, strength * (256 - depth) >> 8)));
}
