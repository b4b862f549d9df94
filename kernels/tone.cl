// sRGB and CIE Lab (D65), and a curve on lightness. The twin of src/render/cpu/lab.rs.

// A table would be slow where each work-item of a group reads another entry.
INLINE float3 to_linear(float3 channels) {
    const float terms[] = {POWER_0_8};
    float3 base = channels * (1 / (255 * 1.055f)) + 0.055f / 1.055f, root = sqrt(base), sum = 0;
    _Pragma("unroll") for (int n = sizeof terms / sizeof(float) - 1; n >= 0; n--) sum = sum * root + terms[n];
    return select(channels * (1 / (255 * 12.92f)), base * base * sum, channels > 255 * 0.04045f);
}

// A float3 has room for four, so the matrices come as numbers.
INLINE float3 transform(float a, float b, float c, float d, float e, float f, float g, float h, float i, float3 v) {
    return (float3)(a * v.x + b * v.y + c * v.z, d * v.x + e * v.y + f * v.z, g * v.x + h * v.y + i * v.z);
}

INLINE float3 to_lab(float3 colour) {
    float3 xyz = transform(TO_XYZ, to_linear(colour));
    float3 f = select(xyz * KNEE_SLOPE + KNEE_OFFSET, cbrt(xyz), xyz > KNEE * KNEE * KNEE);
    return (float3)(116 * f.y - 16, 500 * (f.x - f.y), 200 * (f.y - f.z));
}

// Channels are neither rounded nor clipped.
INLINE float3 from_lab(float3 lab) {
    float3 f = (lab.x + 16) / 116 + (float3)(lab.y / 500, 0, -lab.z / 200);
    float3 light = transform(FROM_XYZ, select((f - KNEE_OFFSET) / KNEE_SLOPE, f * f * f, f > KNEE));
    // The power 1/2.4 is a third and a twelfth.
    float3 root = cbrt(light), curved = 1.055f * root * sqrt(sqrt(root)) - 0.055f;
    return 255 * select(12.92f * light, curved, light > 0.0031308f);
}

// As in src/picture/curve.rs.
typedef struct {
    float start, width, linear, square, cube;
} Piece;

// `turn` is the complex number that a + bi is multiplied by.
kernel void tone(read_only image2d_t picture, float start, global const Piece *pieces, uint count, float strength,
                 float2 turn, int2 size, write_only image2d_t result) {
    PLACE_WITHIN(place, size);
    float4 pixel = read_pixel(picture, place);
    float3 lab = to_lab(pixel.xyz);
    float curved = start;
    for (uint n = 0; n < count; n++) {
        Piece piece = pieces[n];
        float run = within(lab.x - piece.start, 0.0f, piece.width);
        curved += run * (piece.linear + run * (piece.square + run * piece.cube));
    }
    lab = (float3)(mix(lab.x, curved, strength), lab.y * turn.x - lab.z * turn.y, lab.y * turn.y + lab.z * turn.x);
    write_pixel(result, place, to_bytes((float4)(from_lab(lab), pixel.w)));
}
