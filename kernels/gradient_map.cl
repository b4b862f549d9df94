// Replaces a colour with the one that its luma picks from a ramp. The numbers are the ramp's last place, and then
// three channels for each of its places.
INLINE float4 gradient_map(float4 colour, OPERATION) {
    float along = within(dot(colour.xyz, (float3)(LUMA_WEIGHTS)) * (1.0f / 255), 0.0f, 1.0f) * numbers[0];
    int step = fmin(floor(along), numbers[0] - 1);
    return (float4)(mix(vload3(step, numbers + 1), vload3(step + 1, numbers + 1), along - step), colour.w);
}
