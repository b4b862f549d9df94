// Draws cells as rounded tiles, dots or blobs, on either lattice. Follows conways.cl. The twin of
// src/render/cpu/shapes.rs.
//
// The fields of src/render/outline.rs come as three vectors:
//   lattice: cos, sin, half_tan, zoom
//   tile:    straight, radius, line_strength, bold_strength
//   blob:    inverse_square_reach, blob_level

// The signed distance from a tile's outline of a point at `offset` from its centre. `apothem` is set to how far that
// point is from the centre, towards the nearest side.
INLINE float tile_distance(float2 offset, float4 lattice, float4 tile, float *apothem) {
    offset = fabs(offset);
    float other = offset.x * lattice.x + offset.y * lattice.y;
    float along = other > offset.x ? fabs(offset.x * lattice.y - offset.y * lattice.x) : offset.y;
    *apothem = fmax(offset.x, other);
    float2 past = (float2)(*apothem - tile.x, fmax(along - tile.x * lattice.z, 0));
    return (past.x > 0 ? length_of(past.x, past.y) : past.x) - tile.y;
}

// How much of a pixel a bold line covers, along one axis. The pixel is `part` of the way from a block to the next.
INLINE float bold_cover(int block, float part, int phase, float zoom) {
    return (block + phase) % CELLS_PER_BOLD_LINE == 0 ? within(1 - fabs(part - 0.5f) * zoom, 0.0f, 1.0f) : 0.0f;
}

// Draws one pixel from the four cells around it. `bold_phase` is the field of `Lattice`, and `bold_ink` the place of
// the bold line among the inks. The other parameters are those of `draw_hexagons`.
kernel void draw_shapes(global const uchar4 *colours, uint2 blocks, global const int2 *places, int4 grid,
                        float4 lattice, float4 tile, float2 blob, global const uchar4 *inks, uint4 lines,
                        int2 bold_phase, uint bold_ink, uint2 size, write_only image2d_t picture) {
    PLACE_WITHIN(place, size);
    int2 fixed = places[place.x] + places[size.x + place.y];
    int2 first = fixed >> FRACTION_BITS;
    float2 part = convert_float2(fixed & ((1 << FRACTION_BITS) - 1)) / (1 << FRACTION_BITS);
    float4 background = convert_float4(inks[LINES]);
    float zoom = lattice.w;

    // The cell that the pixel lies in.
    float least = INFINITY;
    float4 nearest;
    float2 nearest_offset;
    int2 nearest_block;
    // For a blob: the fields of the live and the dead cells, their weighted colours, and the first one's slope. The
    // background has a tiny weight, so that it shows where no dead cell reaches.
    float field = 0;
    float dead_field = 1e-4f;
    float4 live = 0;
    float4 dead = background * 1e-4f;
    float2 slope = 0;
    for (int n = 0; n < 4; n++) {
        int2 corner = (int2)(n & 1, n >> 1);
        int2 block = first + corner;
        float2 steps = part - convert_float2(corner);
        float2 offset = (float2)(steps.x - lattice.x * steps.y, lattice.y * steps.y);
        float4 colour = convert_float4(
            colours[min((uint)(block.y * (int)blocks.x + block.x), blocks.x * blocks.y - 1)]);
        float square = dot(offset, offset);
        float room = fmax(1 - square * blob.x, 0);
        float weight = room * room;
        if (square < least) {
            least = square;
            nearest = colour;
            nearest_offset = offset;
            nearest_block = block;
        }
        // A cell that is fading in or out is partly alive, so a blob flows from one generation into the next.
        float life = colour.w == 255 ? 1 : colour.w * (1.0f / 256);
        float alive = life * weight;
        field += alive;
        live += alive * colour;
        slope += life * room * offset;
        dead_field += weight - alive;
        dead += (weight - alive) * colour;
    }

    float apothem;
    float distance = tile_distance(nearest_offset, lattice, tile, &apothem);
    // The colour around the shape, and that of the shape.
    float4 under = background;
    float4 over = nearest;
    if (blob.y > 0) {
        distance = (blob.y - field) / fmax(4 * blob.x * length_of(slope.x, slope.y), 1e-3f);
        under = dead / dead_field;
        over = live / fmax(field, 1e-6f);
    }
    // Grid lines lie under the live shapes, and over the tiles of dead cells, which would hide them where they touch.
    float fine = tile.z * within(1 - (0.5f - apothem) * zoom, 0.0f, 1.0f);
    float bold = tile.w * fmax(bold_cover(first.x, part.x, bold_phase.x, zoom),
                               bold_cover(first.y, part.y, bold_phase.y, zoom));
    float4 fine_colour = convert_float4(inks[lines.x]);
    float4 bold_colour = convert_float4(inks[bold_ink]);
    under = mix(mix(under, fine_colour, fine), bold_colour, bold);
    if (blob.y == 0 && nearest.w == 0) over = mix(mix(over, fine_colour, fine), bold_colour, bold);
    // A blob may bulge over what lies off the grid, but a tile may not.
    if (!all(nearest_block >= grid.lo && nearest_block < grid.hi)) {
        under = convert_float4(inks[lines.z]);
        if (blob.y == 0) over = under;
    }
    float cover = within(0.5f - distance * zoom, 0.0f, 1.0f);
    // Squares stand for light, which is what a soft edge mixes.
    write_pixel(picture, place, to_bytes((float4)(sqrt(mix(under * under, over * over, cover)).xyz, 255)));
}
