// Adds the colour's difference from the extra picture, which is blurred. The numbers are how many times smaller
// that picture is, and the amount.
INLINE float4 sharpen(float4 colour, OPERATION) {
    colour.xyz += numbers[1] * (colour.xyz - unpremultiplied(read_stretched(extra, place, numbers[0])).xyz);
    return colour;
}
