// Fades the corners towards a colour.
// The numbers are the strength, the clear share of the way to a corner, and the colour.
INLINE float4 vignette(float4 colour, OPERATION) {
    float2 point = (convert_float2(place) + 0.5f) * 2 / convert_float2(size) - 1;
    float share = numbers[0] * smoothstep(numbers[1], 1.0f, sqrt(0.5f * dot(point, point)));
    return (float4)(mix(colour.xyz, vload3(0, numbers + 2), share), colour.w);
}
