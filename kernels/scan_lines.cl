// Darkens rows in a wave. The numbers are the strength and the rows in a line, the last of which is the darkest.
INLINE float4 scan_lines(float4 colour, OPERATION) {
    float depth = cospi((fmod((float)place.y, numbers[1]) + 1) / numbers[1]);
    return (float4)(colour.xyz * (1 - numbers[0] * depth * depth), colour.w);
}
