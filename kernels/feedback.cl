// Each channel is the last picture's or the new one's, whichever lies farther from the background.
// The numbers are the persistence, the turn and zoom as a complex number, the rise, and the background.
INLINE float4 feedback(float4 colour, OPERATION) {
    float2 middle = convert_float2(size) / 2 - 0.5f;
    float2 from = convert_float2(place) - middle + (float2)(0, numbers[3]);
    float2 point = middle + numbers[1] * from + numbers[2] * (float2)(from.y, -from.x);
    float2 share = point - floor(point);
    float4 echo = 0;
    for (int n = 0; n < 4; n++) {
        int2 corner = (int2)(n & 1, n >> 1);
        int2 at = convert_int2_sat_rtn(point) + corner;
        float2 weights = select(1 - share, share, corner > 0);
        if (all(at >= 0 && at < size)) echo += numbers[0] * weights.x * weights.y * read_pixel(extra, at);
    }
    float3 background = vload3(0, numbers + 4);
    // Both are measured from the background, which in the echo has faded with its alpha.
    float3 faded = echo.xyz - background * (echo.w / 255);
    float3 fresh = colour.xyz - background;
    return (float4)(background + select(fresh, faded, fabs(faded) > fabs(fresh)), colour.w);
}
