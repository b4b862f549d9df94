// The number is how many times smaller the blurred picture is.
INLINE float4 blur(float4 colour, OPERATION) {
    return unpremultiplied(read_stretched(extra, place, numbers[0]));
}
