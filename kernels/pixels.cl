// What every filter shares. Channels run from 0 to 255, and pixel centres lie at whole numbers.

#define INLINE static inline __attribute__((always_inline))

// The enums of src/render/stack/choice.rs. This and the other macros that no file here defines come from
// src/render/opencl/program.rs.
CHOICES

// Reads whole pixels. Past an edge, it repeats the last one.
constant sampler_t EXACT = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

// Declares `place` as the work-item's pixel, and returns if that lies outside `size`.
#define PLACE_WITHIN(place, size) \
    int2 place = (int2)(get_global_id(0), get_global_id(1)); \
    if (place.x >= size.x || place.y >= size.y) return

// The parameters of a stage's function, after the colour: its numbers from the plan, the pixel's place, the size of
// the picture, and the pass's second picture.
#define OPERATION global const float *numbers, int2 place, int2 size, read_only image2d_t extra

// Like clamp, but NaN gives `low`.
#define within(value, low, high) fmin(fmax(value, low), high)

INLINE float4 read_pixel(read_only image2d_t image, int2 place) {
    return read_imagef(image, EXACT, place) * 255.0f;
}

// Reads an image that is `factor` times too small, smoothly stretched. A hardware sampler would round its weights.
INLINE float4 read_stretched(read_only image2d_t image, int2 place, float factor) {
    float2 point = (convert_float2(place) + 0.5f) * (1 / factor) - 0.5f;
    float2 share = point - floor(point);
    int2 first = convert_int2_sat_rtn(point);
    return mix(mix(read_pixel(image, first), read_pixel(image, first + (int2)(1, 0)), share.x),
               mix(read_pixel(image, first + (int2)(0, 1)), read_pixel(image, first + 1), share.x), share.y);
}

// Rounds to the nearest bytes. NaN gives 0.
INLINE uchar4 to_bytes(float4 colour) {
    return convert_uchar4_sat_rte(colour);
}

INLINE void write_pixel(write_only image2d_t image, int2 place, uchar4 colour) {
    write_imagef(image, place, convert_float4(colour) * (1.0f / 255));
}

INLINE float4 premultiplied(float4 colour) {
    return (float4)(colour.xyz * (colour.w * (1.0f / 255)), colour.w);
}

INLINE float4 unpremultiplied(float4 colour) {
    return (float4)(colour.xyz * (255 / fmax(colour.w, 1e-3f)), colour.w);
}

// Unlike hypot, this takes no care over extremes, and is fast.
INLINE float length_of(float x, float y) {
    return sqrt(x * x + y * y);
}
