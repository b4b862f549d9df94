// Rings spread over still water, and catch the light.

constant float DEPTH = 0.5f;                         // @slider 0 2
constant float RINGS = 7.0f;                         // @slider 1 30
constant float3 GLINT = (float3)(0.5f, 0.8f, 1.0f);  // @colour

float4 shade(read_only image2d_t source, float2 position, float time) {
    float2 from_middle = (position - 0.5f) * aspect(source);
    float radius = length(from_middle) + 1e-4f;
    float slope = DEPTH * sin(2 * M_PI_F * RINGS * radius - 2 * time) * smoothstep(0.0f, 0.08f, radius) * exp(-1.5f * radius);
    float2 tilt = slope * from_middle / radius;
    float4 colour = sample(source, position + tilt * (0.2f / RINGS) / aspect(source));
    float facing = fmax(dot(tilt, (float2)(-0.6f, -0.8f)), 0.0f);
    colour.xyz += GLINT * facing * facing * 0.9f;
    return colour;
}
