// The passes of a stack, which src/render/stack/plan.rs explains. Follows the stages' own files.
// The twins are in src/render/stack/native.

// Blends the extra picture in. The numbers are its share, and the columns on the left in which it has that share.
INLINE float4 blend_in(float4 colour, OPERATION) {
    if (place.x >= numbers[1]) return colour;
    return unpremultiplied(mix(premultiplied(colour), read_pixel(extra, place), numbers[0]));
}

// The last parameters of every pass. `table` holds the numbers of the whole plan. `pass` holds:
//   x: where this pass's operations start in the table
//   y: how many they are
//   z: whether alpha can vary
//   w: whether `result` takes bytes, and not half floats
#define PASS read_only image2d_t extra, global const float *table, int4 pass, int2 size, write_only image2d_t result
#define FINISH(colour) finish(colour, place, extra, table, pass, size, result)

// Runs the pass's operations on the colour that its head has fetched, and stores the result.
//
// In the table, an operation is its kind, its mix, the count of its numbers, and those numbers. Choosing it here
// costs a branch that all work-items take alike, and no change to the stack ever waits for the compiler.
INLINE void finish(float4 colour, int2 place, PASS) {
    global const float *operation = table + pass.x;
    for (int n = 0; n < pass.y; n++, operation += 3 + (int)operation[2]) {
        float4 before = colour;
        switch ((int)operation[0]) {
#define CASE(kind, name) case kind: colour = name(colour, operation + 3, place, size, extra); break;
            OPERATIONS
        }
        if (operation[1] < 1) colour = mix(before, colour, operation[1]);
    }
    if (!pass.z) colour.w = 255;
    if (pass.w) {
        write_pixel(result, place, to_bytes(colour));
    } else {
        // The bound is the largest half float.
        write_imagef(result, place, clamp(premultiplied(colour), -65504.0f, 65504.0f) * (1.0f / 255));
    }
}

// Repeats each pixel of the source over a square. `pitch` holds a number of pixels (x), and the squares in them (y).
kernel void repeat(read_only image2d_t source, int2 pitch, PASS) {
    PLACE_WITHIN(place, size);
    FINISH(unpremultiplied(read_pixel(source, place * pitch.y / pitch.x)));
}

// Takes the mean of each square of this `pitch`. The last square of a row or a column may be cut short.
kernel void shrink(read_only image2d_t source, int2 pitch, PASS) {
    PLACE_WITHIN(place, size);
    int2 start = (place * pitch.x + pitch.y - 1) / pitch.y;
    int2 end = min(((place + 1) * pitch.x + pitch.y - 1) / pitch.y, get_image_dim(source));
    float4 sum = 0;
    for (int y = start.y; y < end.y; y++) {
        for (int x = start.x; x < end.x; x++) {
            sum += read_pixel(source, (int2)(x, y));
        }
    }
    FINISH(unpremultiplied(sum / (float)((end.x - start.x) * (end.y - start.y))));
}

// Takes the weighted sum of each pixel's neighbours. `weights` holds where the weights start in the table (x), how far
// they reach to each side (y), and the step from one neighbour to the next (zw).
kernel void convolve(read_only image2d_t source, int4 weights, PASS) {
    PLACE_WITHIN(place, size);
    float4 sum = 0;
    for (int n = -weights.y; n <= weights.y; n++) {
        sum += table[weights.x + weights.y + n] * read_pixel(source, place + n * weights.zw);
    }
    FINISH(unpremultiplied(sum));
}
