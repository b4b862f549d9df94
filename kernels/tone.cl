// Takes lightness through a curve, and scales and turns chroma, in Lab.
// The numbers are the curve's start, the strength, the complex number that a + bi is multiplied by, and the
// count of pieces. Each piece then has the five numbers of `Piece` in src/picture/curve.rs.
INLINE float4 tone(float4 colour, OPERATION) {
    float3 lab = to_lab(within(colour.xyz, 0.0f, 255.0f));
    float curved = numbers[0];
    int count = numbers[4];
    for (int n = 1; n <= count; n++) {
        global const float *piece = numbers + 5 * n;
        float run = within(lab.x - piece[0], 0.0f, piece[1]);
        curved += run * (piece[2] + run * (piece[3] + run * piece[4]));
    }
    float2 turned = numbers[2] * lab.yz + numbers[3] * (float2)(-lab.z, lab.y);
    return (float4)(from_lab((float3)(mix(lab.x, curved, numbers[1]), turned)), colour.w);
}
