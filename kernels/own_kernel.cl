// The program around a user's kernel. Their file takes the place of the line that says so.

constant sampler_t lifelens_sampler = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

// The colour at a position from (0, 0) at the top left to (1, 1), with channels from 0 to 1.
float4 sample(read_only image2d_t source, float2 position) {
    float4 stored = read_imagef(source, lifelens_sampler, position);
    return (float4)(stored.xyz / fmax(stored.w, 1e-5f), stored.w);
}

// The width and the height, in units of the shorter of the two.
float2 aspect(read_only image2d_t source) {
    float2 size = convert_float2(get_image_dim(source));
    return size / fmin(size.x, size.y);
}

// OpenCL has no variables outside functions, so the annotated constants come as a hidden parameter.
#define shade(source, position, time) \
    shade_with(source, position, time, global const float *only_shade_can_read_this_constant)

THE USER'S FILE

kernel void lifelens_own_kernel(read_only image2d_t lifelens_source, global const float *lifelens_table,
                                int lifelens_start, float lifelens_seconds, int lifelens_is_translucent,
                                write_only image2d_t lifelens_result) {
    int2 place = (int2)(get_global_id(0), get_global_id(1));
    int2 size = get_image_dim(lifelens_result);
    if (place.x >= size.x || place.y >= size.y) return;
    float2 position = (convert_float2(place) + 0.5f) / convert_float2(size);
    float4 colour = shade_with(lifelens_source, position, lifelens_seconds, lifelens_table + lifelens_start);
    // Unlike clamp, fmin and fmax also turn NaN into 0.
    float alpha = lifelens_is_translucent ? fmin(fmax(colour.w, 0.0f), 1.0f) : 1.0f;
    write_imagef(lifelens_result, place, (float4)(fmin(fmax(colour.xyz, 0.0f), 250.0f) * alpha, alpha));
}
