// Draws cells as rounded tiles, dots or blobs, on either lattice. Follows conways.cl. The twin of
// src/render/cpu/shapes.rs; src/render/outline.rs explains `lattice`, `tile` and `blob`.

// The signed distance from a tile's outline, given the way to its centre. `apothem` is then how far
// that is towards the nearest side.
INLINE float tile_distance(float2 way, float4 lattice, float4 tile, float *apothem) {
    way = fabs(way);
    float other = way.x * lattice.x + way.y * lattice.y;
    float along = other > way.x ? fabs(way.x * lattice.y - way.y * lattice.x) : way.y;
    *apothem = fmax(way.x, other);
    float2 past = (float2)(*apothem - tile.x, fmax(along - tile.x * lattice.z, 0));
    return (past.x > 0 ? length_of(past.x, past.y) : past.x) - tile.y;
}

kernel void draw_shapes(global const uchar4 *colours, uint2 blocks, global const int2 *places, int4 grid,
                        float4 lattice, float4 tile, float2 blob, global const uchar4 *inks, uint4 lines, uint2 size,
                        write_only image2d_t picture) {
    PLACE_WITHIN(place, size);
    int2 fixed = places[place.x] + places[size.x + place.y], first = fixed >> FRACTION_BITS;
    float2 part = convert_float2(fixed & ((1 << FRACTION_BITS) - 1)) / (1 << FRACTION_BITS), nearest_way, slope = 0;
    float4 background = convert_float4(inks[LINES]), live = 0, dead = background * 1e-4f, nearest;
    float least = INFINITY, field = 0, rest = 1e-4f, zoom = lattice.w;
    int2 nearest_block;
    for (int n = 0; n < 4; n++) {
        int2 corner = (int2)(n & 1, n >> 1), block = first + corner;
        float2 steps = part - convert_float2(corner), way = (float2)(steps.x - lattice.x * steps.y, lattice.y * steps.y);
        float4 colour = convert_float4(colours[min((uint)(block.y * (int)blocks.x + block.x), blocks.x * blocks.y - 1)]);
        float square = dot(way, way), room = fmax(1 - square * blob.x, 0), weight = room * room;
        if (square < least) least = square, nearest = colour, nearest_way = way, nearest_block = block;
        // A cell that is fading in or out is partly alive, so a blob flows from one generation into the next.
        float life = colour.w == 255 ? 1 : colour.w * (1.0f / 256), alive = life * weight;
        field += alive, live += alive * colour, slope += life * room * way;
        rest += weight - alive, dead += (weight - alive) * colour;
    }
    float apothem, distance = tile_distance(nearest_way, lattice, tile, &apothem);
    float4 under = background, over = nearest;
    if (blob.y > 0) {
        distance = (blob.y - field) / fmax(4 * blob.x * length_of(slope.x, slope.y), 1e-3f);
        under = dead / rest;
        over = live / fmax(field, 1e-6f);
    }
    under = mix(under, convert_float4(inks[lines.x]), tile.z * within(1 - (0.5f - apothem) * zoom, 0.0f, 1.0f));
    if (!all(nearest_block >= grid.lo && nearest_block < grid.hi)) {
        under = convert_float4(inks[lines.z]);
        if (blob.y == 0) over = under;
    }
    float cover = within(0.5f - distance * zoom, 0.0f, 1.0f);
    write_pixel(picture, place, to_bytes((float4)(sqrt(mix(under * under, over * over, cover)).xyz, 255)));
}
