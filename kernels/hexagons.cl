// Draws blocks on a hexagonal lattice. Follows conways.cl. The twin of src/render/cpu/hexagons.rs, with
// the plan from src/render/lattice.rs.

// The blocks with the nearest centres in `xy`, each with its squared distance, less a constant, in `z`.
INLINE void two_nearest(int2 place, int3 *nearest, int3 *second) {
    const int one = 1 << FRACTION_BITS;
    int2 block = place >> FRACTION_BITS;
    int u = place.x & (one - 1), v = place.y & (one - 1);
    int3 first = (int3)(block, 0), last = (int3)(block + 1, one - u - v);
    int3 side = u > v ? (int3)(block.x + 1, block.y, one - 2 * u + v) : (int3)(block.x, block.y + 1, one - 2 * v + u);
    int3 closer = first.z <= last.z ? first : last, farther = first.z <= last.z ? last : first;
    *nearest = side.z < closer.z ? side : closer;
    *second = side.z < closer.z ? closer : side.z < farther.z ? side : farther;
}

// `lines` are the places among the inks of the fine line, the grid's edge and its outside, and the first's strength.
kernel void draw_hexagons(global const uchar4 *colours, uint2 blocks, global const int2 *places, int4 grid, int pixel,
                          global const uchar4 *inks, uint4 lines, uint2 size, write_only image2d_t picture) {
    PLACE_WITHIN(place, size);
    int3 found[2];
    two_nearest(places[place.x] + places[size.x + place.y], found, found + 1);
    uint4 colour[2];
    int inside = 0;
    for (int n = 0; n < 2; n++) {
        bool is_inside = all(found[n].xy >= grid.lo && found[n].xy < grid.hi);
        uint block = min((uint)(found[n].y * (int)blocks.x + found[n].x), blocks.x * blocks.y - 1);
        colour[n] = convert_uint4(is_inside ? colours[block] : inks[lines.z]);
        inside += is_inside;
    }
    uint depth = min(found[1].z - found[0].z, 2 * pixel) * ((128 << 16) / pixel) >> 16;
    uint4 mixed = mix_light(colour[0], colour[1], sub_sat(128u, depth));
    uint strength = inside == 2 ? lines.w : 256 * inside;
    uint4 ink = convert_uint4(inks[inside == 2 ? lines.x : lines.y]);
    write_pixel(picture, place, convert_uchar4_sat(blend(mixed, ink, strength * (256 - depth) >> 8)));
}
