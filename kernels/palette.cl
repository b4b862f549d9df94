// Each pixel becomes its nearest colour of a palette; the first wins a tie. Follows lab.cl.
// The twin of src/filter/cpu/palette.rs.

// `points` are the colours where the metric measures them. `grain` scales an ordered dither.
kernel void match_colours(read_only image2d_t picture, global const float4 *points, global const uchar4 *colours,
                          uint count, uint metric, global const uchar *thresholds, float grain, int2 size,
                          write_only image2d_t result) {
    PLACE_WITHIN(place, size);
    float4 pixel = read_pixel(picture, place);
    float threshold = thresholds[place.y % THRESHOLDS_SIDE * THRESHOLDS_SIDE + place.x % THRESHOLDS_SIDE];
    float3 point = clamp(pixel.xyz + rint((threshold - 127.5f) * grain), 0.0f, 255.0f);
    if (metric == Lab) point = to_lab(point);
    float least = INFINITY;
    uint nearest = 0;
    for (uint n = 0; n < count; n++) {
        float3 gap = point - points[n].xyz;
        float square = gap.x * gap.x + gap.y * gap.y + gap.z * gap.z;
        nearest = square < least ? n : nearest;
        least = fmin(square, least);
    }
    write_pixel(result, place, (uchar4)(colours[nearest].xyz, to_bytes(pixel).w));
}
