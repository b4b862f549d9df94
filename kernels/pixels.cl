// What every filter shares. Channels run from 0 to 255, and pixel centres lie at whole numbers.

#define INLINE static inline __attribute__((always_inline))

// The enums of src/render/choices.rs.
CHOICES

constant sampler_t EXACT = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

// Names the work-item's place, and dismisses it if that lies outside the size.
#define PLACE_WITHIN(place, size) \
    int2 place = (int2)(get_global_id(0), get_global_id(1)); \
    if (place.x >= size.x || place.y >= size.y) return

INLINE float4 read_pixel(read_only image2d_t image, int2 place) {
    return rint(read_imagef(image, EXACT, place) * 255.0f);
}

INLINE uchar4 to_bytes(float4 colour) {
    return convert_uchar4_sat_rte(colour);
}

INLINE void write_pixel(write_only image2d_t image, int2 place, uchar4 colour) {
    write_imagef(image, place, convert_float4(colour) * (1.0f / 255));
}

// Like clamp, but NaN gives `low`.
#define within(value, low, high) fmin(fmax(value, low), high)

// Unlike hypot, this takes no care over extremes, and is fast.
INLINE float length_of(float x, float y) {
    return sqrt(x * x + y * y);
}
