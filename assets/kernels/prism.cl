// A lens that spreads light into its colours, more and more towards the edges.

constant float SPREAD = 0.06f;  // @slider 0 0.3

float4 shade(read_only image2d_t source, float2 position, float time) {
    float2 from_middle = position - 0.5f;
    float3 sum = 0, total = 0;
    for (int n = 0; n < 16; n++) {
        float wavelength = (n + 0.5f) / 16;
        float3 hue = fmax(1 - 2.5f * fabs(wavelength - (float3)(0.15f, 0.5f, 0.85f)), 0.0f);
        float scale = 1 - 2 * SPREAD * length(from_middle) * wavelength;
        sum += hue * sample(source, 0.5f + from_middle * scale).xyz;
        total += hue;
    }
    return (float4)(sum / total, sample(source, position).w);
}
