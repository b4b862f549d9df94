// Draws cells as a liquid, and their trails as terraces. Follows conways.cl. The twin of src/render/cpu/liquid.rs.
// `plan` holds the fields of `Liquid`, which src/render/liquid.rs explains.

// The weights of a spline for the cells before, at and after a tap, and in `slopes` their derivatives.
INLINE void spline(ushort4 tap, float *weights, float *slopes) {
    float part = (tap.y + 0.5f) / PLACES_PER_CELL;
    weights[0] = 0.5f * (1 - part) * (1 - part);
    weights[2] = 0.5f * part * part;
    weights[1] = 1 - weights[0] - weights[2];
    slopes[0] = part - 1;
    slopes[1] = 1 - 2 * part;
    slopes[2] = part;
}

kernel void draw_liquid(global const uchar4 *colours, global const uint *memories, uint row_length,
                        global const ushort4 *taps, global const uchar4 *inks, global const float *plan, uint2 size,
                        write_only image2d_t picture) {
    PLACE_WITHIN(place, size);
    ushort4 across = taps[place.x], down = taps[size.x + place.y];
    float zoom = plan[0], level = plan[1], fading = plan[2], trail_weight = plan[3];
    float column_weights[3], column_slopes[3], row_weights[3], row_slopes[3];
    spline(across, column_weights, column_slopes);
    spline(down, row_weights, row_slopes);

    // The fields of life (x) and recency (y) with their slopes, and a weighted sum of colours with its weight.
    float2 fields = 0, slopes_across = 0, slopes_down = 0;
    float4 paint = 0;
    for (int n = 0; n < 9; n++) {
        int column = n % 3, row = n / 3;
        size_t block = (size_t)(max((int)down.x, 1) + row - 1) * row_length + max((int)across.x, 1) + column - 1;
        uint memory = memories[block];
        float4 colour = convert_float4(colours[block]);
        float recency = memory >> 8 < TRAILS ? LIVE_RECENCY : fmax(1 - ((memory >> 8) - TRAILS) * fading, 0);
        float2 own = (float2)(colour.w * (1.0f / 255), memory & 0xff ? recency : 0);
        float weight = column_weights[column] * row_weights[row];
        fields += weight * own;
        slopes_across += column_slopes[column] * row_weights[row] * own;
        slopes_down += column_weights[column] * row_slopes[row] * own;
        float3 own_colour = own.x > 0 ? colour.xyz : convert_float4(inks[STATES + (memory & 0xff)]).xyz;
        paint += weight * (own.x > 0 ? own.x : trail_weight * own.y) * (float4)(own_colour, 1);
    }
    float3 over = paint.xyz / fmax(paint.w, 1e-6f);
    // How many pixels it takes each field to rise by 1.
    float2 run = zoom * rsqrt(slopes_across * slopes_across + slopes_down * slopes_down + 1e-4f);

    float4 terraced = 0;
    for (int terrace = 0; terrace < TERRACES; terrace++) {
        float above = fields.y - (terrace + 1) * TERRACE_STEP;
        terraced += within(0.5f + above * run.y, 0.0f, 1.0f) * vload4(terrace + 1, plan);
    }
    float3 background = convert_float4(inks[LINES]).xyz;
    float3 under = background + terraced.xyz + terraced.w * (over - background);
    float cover = within(0.5f + (fields.x - level) * run.x, 0.0f, 1.0f);
    // Squares stand for light, which is what a soft edge mixes.
    uchar4 colour = to_bytes((float4)(sqrt(mix(under * under, over * over, cover)), 255));
    write_pixel(picture, place, with_line(convert_uint4(colour), across, down, inks));
}
