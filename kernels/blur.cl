// Replaces the colour with that of the extra picture, which is blurred already. The number is how many times
// smaller that picture is.
INLINE float4 blur(float4 colour, OPERATION) {
    return unpremultiplied(read_stretched(extra, place, numbers[0]));
}
