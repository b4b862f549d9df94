// Grain, from layers of smooth noise. The numbers are those of `GrainPlan` in src/render/stack/stages/grain.

// A number from -1 to 1 for a point of the noise's lattice.
INLINE float grain_at(uint x, uint y, uint seed) {
    uint hash = x * GRAIN_PRIME_X ^ (y + seed) * GRAIN_PRIME_Y;
    hash = (hash ^ hash >> 15) * GRAIN_PRIME_Y;
    hash = (hash ^ hash >> 13) * GRAIN_PRIME_X;
    return as_int(hash) * (1.0f / 2147483648.0f);
}

INLINE float4 grain(float4 colour, OPERATION) {
    float noise = 0;
    for (int layer = 0; layer < GRAIN_LAYERS; layer++) {
        float4 numbers_of_layer = vload4(layer, numbers + 3);
        float2 point = convert_float2(place) * numbers_of_layer.xy;
        uint2 first = convert_uint2(floor(point));
        float2 share = smoothstep(0.0f, 1.0f, point - floor(point));
        uint seed = numbers_of_layer.w;
        float upper = mix(grain_at(first.x, first.y, seed), grain_at(first.x + 1, first.y, seed), share.x);
        float lower = mix(grain_at(first.x, first.y + 1, seed), grain_at(first.x + 1, first.y + 1, seed), share.x);
        noise += numbers_of_layer.z * mix(upper, lower, share.y);
    }
    float luma = within(dot(colour.xyz, (float3)(LUMA_WEIGHTS)) * (1.0f / 255), 0.0f, 1.0f);
    colour.xyz += noise * (numbers[0] + luma * (numbers[1] + luma * numbers[2]));
    return colour;
}
