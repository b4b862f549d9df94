// sRGB and CIE Lab (D65). The twin of src/picture/colour.rs.

// Raises positive values to a power. It is several times as fast as cbrt, and good to a millionth on a GPU.
INLINE float3 power(float3 value, float exponent) {
    return native_exp2(native_log2(value) * exponent);
}

// From stored channels, up to 255, to light, up to 1.
INLINE float3 to_linear(float3 channels) {
    float3 curved = power(channels * (1 / (255 * 1.055f)) + 0.055f / 1.055f, 2.4f);
    return select(channels * (1 / (255 * 12.92f)), curved, channels > 255 * 0.04045f);
}

// Multiplies `v` by a matrix, given row by row. A float3 has room for four, so the matrix comes as nine numbers.
INLINE float3 transform(float a, float b, float c, float d, float e, float f, float g, float h, float i, float3 v) {
    return (float3)(a * v.x + b * v.y + c * v.z, d * v.x + e * v.y + f * v.z, g * v.x + h * v.y + i * v.z);
}

// Undoes Lab's compression: a cube above the knee, and a straight line below it.
INLINE float3 expand(float3 f) {
    return select((f - KNEE_OFFSET) * (1 / KNEE_SLOPE), f * f * f, f > KNEE);
}

INLINE float3 to_lab(float3 colour) {
    float3 xyz = transform(TO_XYZ, to_linear(colour));
    float3 f = select(xyz * KNEE_SLOPE + KNEE_OFFSET, power(xyz, 1.0f / 3), xyz > KNEE * KNEE * KNEE);
    return (float3)(116 * f.y - 16, 500 * (f.x - f.y), 200 * (f.y - f.z));
}

// From Lab to stored channels, which are neither rounded nor clipped.
INLINE float3 from_lab(float3 lab) {
    float3 f = (lab.x + 16) * (1.0f / 116) + (float3)(lab.y * 0.002f, 0, lab.z * -0.005f);
    float3 light = transform(FROM_XYZ, expand(f));
    float3 curved = 1.055f * power(light, 1 / 2.4f) - 0.055f;
    return 255 * select(12.92f * light, curved, light > 0.0031308f);
}
