// Draws the view into the displayed image. Follows pixels.cl. The twin of src/render/cpu/conways.rs.

INLINE uint4 blend(uint4 from, uint4 to, uint share) {
    return (from * (256 - share) + to * share + 128) >> 8;
}

// As `blend`, but in squares, which stand for light. It keeps a fine pattern from getting darker.
INLINE uint4 mix_light(uint4 from, uint4 to, uint share) {
    float4 start = convert_float4(from * from), end = convert_float4(to * to);
    return (uint4)(convert_uint3_rte(native_sqrt(start + (end - start) * (share / 256.0f)).xyz), 255);
}

// src/render/drawing.rs says what a block's memory holds.
INLINE uint next_memory(uint memory, uint now, uint step) {
    uint was = memory & 0xff, ink = memory >> 8, older = min((ink & 0xff) + step, 0xffu);
    bool lived = was && ink < TRAILS;
    if (now) return now | (lived && now == was ? older : 0) << 8;
    if (lived) return step ? was | TRAILS << 8 : 0;
    return was | (TRAILS + older) << 8;
}

INLINE uint4 colour_of(uint memory, uint now, global const uchar4 *inks) {
    uint shade = inks[SHADES + (memory & 0xff)].x;
    uint4 shaded = mix_light(convert_uint4(inks[LINES]), convert_uint4(inks[memory >> 8]), shade + (shade >> 7));
    uint4 own = convert_uint4(inks[STATES + (memory & 0xff)]);
    if (!own.w) return (uint4)(shaded.xyz, now ? 255 : 0);
    return now ? own : (uint4)(blend(shaded, own, inks[TINTS + (memory >> 8 & 0xff)].x).xyz, 0);
}

// How many steps of boost a block gets for the open space around it; see src/render/shades.rs. What lies beyond the
// coverage does not count as empty.
INLINE uint boost_steps(global const uchar *coverage, int2 place, int2 size) {
    int empty_probes = 0;
    for (int n = 0; n < 9; n++) {
        int x = place.x + (n % 3 - 1) * PROBE_DISTANCE;
        int y = place.y + (n / 3 - 1) * PROBE_DISTANCE;
        bool is_surveyed = x >= 0 && y >= 0 && x < size.x && y < size.y;
        if (is_surveyed && coverage[(size_t)y * size.x + x] == 0) empty_probes++;
    }
    return clamp(empty_probes - EMPTY_PROBES_AT_EDGE, 0, MOST_BOOST_STEPS);
}

// Updates the memory of each block, and colours it, with a full alpha where something lives. `old_places`
// says, for each column and then each row, where it lay in the old memory; -1 for nowhere. With a `fade`, out of
// 256, the colours go so far towards those of the `next` coverage. Without, cells are marked where that differs.
kernel void remember(global const uchar *coverage, global const uchar *next, uint2 size, global const uint *old,
                     uint old_row_length, global const int *old_places, uint step, uint fade, uint boost_step, uint least_live,
                     global const uchar4 *inks, global uint *memories, global uchar4 *colours) {
    PLACE_WITHIN(place, size);
    int old_x = old_places[place.x], old_y = old_places[size.x + place.y];
    uint was = old_x < 0 || old_y < 0 ? 0 : old[(size_t)old_y * old_row_length + old_x];
    size_t block = (size_t)place.y * size.x + place.x;
    uint now = coverage[block], later = next[block], memory = next_memory(was, now, step);
    memories[block] = memory;
    uint4 colour = colour_of(memory, now, inks);
    if (boost_step && now) {
        uint boost = boost_step * boost_steps(coverage, convert_int2(place), convert_int2(size));
        if (boost) colour = mix_light(colour, convert_uint4(inks[memory >> 8]), boost);
    }
    if (fade) {
        uint4 goal = colour_of(next_memory(memory, later, 1), later, inks);
        colour = (uint4)(mix_light(colour, goal, fade).xyz, blend(colour, goal, fade).w);
    } else if ((now >= least_live) != (later >= least_live)) {
        colour = convert_uint4(inks[MARKS + (now >= least_live)]);
    }
    colours[block] = convert_uchar4_sat(colour);
}

// Lays the line of a pixel's column or of its row over it, and makes it opaque.
INLINE uchar4 with_line(uint4 colour, ushort4 across, ushort4 down, global const uchar4 *inks) {
    ushort2 line = across.z > down.z ? across.zw : down.zw;
    colour = blend(colour, convert_uint4(inks[LINES + line.x]), line.y);
    return convert_uchar4_sat((uint4)(colour.xyz, 255));
}

// `taps` has an entry for each column and then each row: its block, the share of the next block,
// and the ink and strength of a line over it. If icons have a side, the share is a place in one; see
// src/render/icons.rs.
kernel void draw(global const uchar4 *colours, uint row_length, global const ushort4 *taps,
                 global const uchar4 *inks, uint is_crisp, global const uint *memories, global const uchar4 *icons,
                 uint icon_side, uint2 size, write_only image2d_t picture) {
    PLACE_WITHIN(place, size);
    ushort4 across = taps[place.x], down = taps[size.x + place.y];
    global const uchar4 *upper = colours + (size_t)down.x * row_length + across.x, *lower = upper + row_length;
    uint4 colour = convert_uint4(upper[0]);
    if (!is_crisp) {
        uint4 right = mix_light(convert_uint4(upper[1]), convert_uint4(lower[1]), down.y);
        colour = mix_light(mix_light(colour, convert_uint4(lower[0]), down.y), right, across.y);
    }
    if (icon_side) {
        uint memory = memories[(size_t)down.x * row_length + across.x], start = as_uint(icons[memory >> 8 < TRAILS ? memory & 0xff : 0]);
        if (start) colour = convert_uint4(icons[start + down.y * icon_side + across.y]);
    }
    write_pixel(picture, place, with_line(colour, across, down, inks));
}
