// Each pixel becomes its nearest colour of a palette; the first wins a tie.
// src/render/stack/stages/palette/targets.rs explains the numbers.

// The fields of entry `n`, which takes seven floats.
#define POINT(n) vload3(0, entries + 7 * (n))
#define LIGHT(n) vload3(1, entries + 7 * (n))
#define COLOUR(n) convert_float3(((uint3)((uint)entries[7 * (n) + 6]) >> (uint3)(0, 8, 16)) & 255)

// The entry that best mixes with the nearest one, to come close to `point`.
INLINE int find_partner(global const float *entries, int count, float3 point, int nearest) {
    float3 from = POINT(nearest);
    float best = 0;
    int partner = nearest;
    for (int n = 0; n < count; n++) {
        float3 way = POINT(n) - from;
        float square = dot(way, way);
        float along = fmax(dot(point - from, way), 0);
        float gain = native_divide(along * along, fmax(square, 1e-6f) * (1 + square * COARSENESS));
        partner = gain > best ? n : partner;
        best = fmax(best, gain);
    }
    return partner;
}

INLINE float4 match_colours(float4 colour, OPERATION) {
    int count = numbers[0];
    int metric = numbers[1];
    global const float *entries = numbers + 5;
    global const float *thresholds = entries + 7 * count;
    float3 channels = within(colour.xyz, 0.0f, 255.0f);
    // Bytes come back from an image a hair off, which would break ties, so they are rounded.
    float3 point = metric == Rgb ? rint(channels * 256) / 256 : to_lab(channels);
    if (metric == Lightness) point = (float3)(numbers[3] + numbers[4] * point.x, 0, 0);
    float grain = numbers[2];
    int nearest = 0;
    float least = INFINITY;
    for (int n = 0; n < count; n++) {
        float3 gap = point - POINT(n);
        float square = gap.x * gap.x + gap.y * gap.y + gap.z * gap.z;
        nearest = square < least ? n : nearest;
        least = fmin(square, least);
    }
    if (grain > 0) {
        // The partner gets the share of the thresholds that makes the light come out right.
        int partner = find_partner(entries, count, point, nearest);
        float3 light = metric == Lightness ? (float3)(expand((float3)((point.x + 16) / 116)).x, 0, 0)
                                           : to_linear(channels);
        float3 way = LIGHT(partner) - LIGHT(nearest);
        float threshold = thresholds[place.y % THRESHOLDS_SIDE * THRESHOLDS_SIDE + place.x % THRESHOLDS_SIDE];
        // The later colour takes the low thresholds, so that the pattern does not flip halfway between two.
        if (partner < nearest) threshold = 255 - threshold;
        if ((threshold + 0.5f) * dot(way, way) < dot(light - LIGHT(nearest), way) * grain) nearest = partner;
    }
    return (float4)(COLOUR(nearest), colour.w);
}
