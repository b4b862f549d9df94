// Glow: the picture's difference from the background is shrunk, blurred, and laid back over it.
// The twin of src/render/cpu/glow.rs.

// Texels are in units of full brightness.
kernel void shrink(read_only image2d_t picture, int2 size, int factor, float4 background, float strength,
                   int2 texels, global float4 *shrunk) {
    PLACE_WITHIN(texel, texels);
    int2 start = texel * factor, end = min(start + factor, size);
    float4 sum = 0;
    for (int y = start.y; y < end.y; y++)
        for (int x = start.x; x < end.x; x++) sum += read_pixel(picture, (int2)(x, y));
    float count = (end.x - start.x) * (end.y - start.y);
    shrunk[texel.y * texels.x + texel.x] = (sum / count - background) * (strength / 255);
}

// The second, downward pass also eases the light to between -1 and 1.
kernel void blur(global const float4 *sharp, int2 texels, int2 direction, global const float *weights,
                 global float4 *blurred) {
    PLACE_WITHIN(texel, texels);
    float4 sum = 0;
    for (int n = -GLOW_REACH; n <= GLOW_REACH; n++) {
        int2 other = clamp(texel + n * direction, (int2)(0), texels - 1);
        sum += weights[n + GLOW_REACH] * sharp[other.y * texels.x + other.x];
    }
    blurred[texel.y * texels.x + texel.x] = direction.y ? sum / (1 + fabs(sum)) : sum;
}

// Light fills a share of the room above a channel, and shadow of that below, so that neither clips.
kernel void shine(read_only image2d_t picture, int2 size, int factor, global const float4 *glow, int2 texels,
                  write_only image2d_t result) {
    PLACE_WITHIN(place, size);
    float2 point = fmax((convert_float2(place) + 0.5f) / factor - 0.5f, 0.0f), share = point - floor(point);
    int2 first = convert_int2_sat(point), second = min(first + 1, texels - 1);
    global const float4 *upper = glow + first.y * texels.x, *lower = glow + second.y * texels.x;
    float4 light = mix(mix(upper[first.x], upper[second.x], share.x), mix(lower[first.x], lower[second.x], share.x),
                       share.y);
    float4 value = read_pixel(picture, place), room = select(value, 255 - value, light > 0);
    write_pixel(result, place, to_bytes(value + light * room));
}
