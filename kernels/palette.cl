// Each pixel becomes its nearest colour of a palette; the first wins a tie. Follows lab.cl.
// The twin of src/render/cpu/palette.rs.

// Finds the colour that best mixes with the nearest, and gives it its share of the thresholds.
INLINE uint dither(global const float4 *points, uint count, float3 point, uint nearest, uint threshold, float grain) {
    float3 from = points[nearest].xyz;
    float best = 0, best_share = 0;
    uint partner = 0;
    for (uint n = 0; n < count; n++) {
        float3 way = points[n].xyz - from;
        float square = dot(way, way), along = dot(point - from, way), share = fmax(along, 0) / fmax(square, 1e-6f);
        float gain = along * share / (1 + square * COARSENESS);
        partner = gain > best ? n : partner;
        best_share = gain > best ? share : best_share;
        best = fmax(best, gain);
    }
    // The later colour takes the low thresholds, so that the pattern does not flip halfway between two.
    return (partner > nearest ? threshold : 255 - threshold) + 0.5f < best_share * grain ? partner : nearest;
}

// `points` are the colours where the metric measures them. `grain` scales an ordered dither.
kernel void match_colours(read_only image2d_t picture, global const float4 *points, global const uchar4 *colours,
                          uint count, uint metric, global const uchar *thresholds, float grain, int2 size,
                          write_only image2d_t result) {
    PLACE_WITHIN(place, size);
    float4 pixel = read_pixel(picture, place);
    float3 point = metric == Lab ? to_lab(pixel.xyz) : pixel.xyz;
    float least = INFINITY;
    uint nearest = 0;
    for (uint n = 0; n < count; n++) {
        float3 gap = point - points[n].xyz;
        float square = gap.x * gap.x + gap.y * gap.y + gap.z * gap.z;
        nearest = square < least ? n : nearest;
        least = fmin(square, least);
    }
    uint threshold = thresholds[place.y % THRESHOLDS_SIDE * THRESHOLDS_SIDE + place.x % THRESHOLDS_SIDE];
    if (grain > 0) nearest = dither(points, count, point, nearest, threshold, grain);
    write_pixel(result, place, (uchar4)(colours[nearest].xyz, to_bytes(pixel).w));
}
