// Lights the picture as a surface with heights. src/render/stack/stages/relief explains the three steps, and has
// structs with the numbers of each.

// How far a colour lies from the background, which is the first three numbers.
INLINE float presence(float3 colour, global const float *numbers) {
    float3 away = colour - vload3(0, numbers);
    return sqrt(dot(away, away));
}

// Replaces a colour with its height. The numbers are those of `Heights`.
INLINE float4 relief_height(float4 colour, OPERATION) {
    float rise = within(numbers[3] + numbers[4] * presence(colour.xyz, numbers), 0.0f, 1.0f);
    float top = within(numbers[5] + dot(colour.xyz, vload3(0, numbers + 6)), numbers[9], 1.0f);
    return (float4)((float3)(rise * top * colour.w), 255);
}

// Finds the slopes and the shadow from the heights in the extra picture. The numbers are the gain of the slopes and a
// count of taps. Each tap is then an offset and a weight.
INLINE float4 relief_surface(float4 colour, OPERATION) {
    float across = read_pixel(extra, place + (int2)(1, 0)).x - read_pixel(extra, place - (int2)(1, 0)).x;
    float down = read_pixel(extra, place + (int2)(0, 1)).x - read_pixel(extra, place - (int2)(0, 1)).x;
    float towards_light = 0;
    for (int n = 0; n < (int)numbers[1]; n++) {
        float3 tap = vload3(n, numbers + 2);
        towards_light += tap.z * read_pixel(extra, place + convert_int2(tap.xy)).x;
    }
    return (float4)(across * numbers[0], down * numbers[0], within(towards_light - colour.x, 0.0f, 255.0f), 255);
}

// Schlick's stand-in for a cosine to a high power.
INLINE float highlight_of(float cosine, float sharpness) {
    float lobe = cosine / (sharpness - sharpness * cosine + cosine);
    return lobe * lobe * lobe * lobe;
}

// Shades a colour by the surface in the extra picture. The numbers are those of `Lighting`.
INLINE float4 relief_shade(float4 colour, OPERATION) {
    float3 background = vload3(0, numbers);
    float3 light = vload3(0, numbers + 6);
    float3 halfway = vload3(0, numbers + 9);
    float diffuse = numbers[12], gloss = numbers[13], sharpness = numbers[14], tint = numbers[15];
    float bands = numbers[16], rim = numbers[17], clearness = numbers[18], shadow = numbers[19];

    float3 surface = read_stretched(extra, place, numbers[5]).xyz;
    float raised = within(numbers[3] + numbers[4] * presence(colour.xyz, numbers), 0.0f, 1.0f);
    float3 normal = (float3)(surface.xy * (-raised / SLOPE_UNIT), 1);
    normal *= rsqrt(dot(normal, normal));

    float shade = 1 + diffuse * (fmax(dot(normal, light), 0) - light.z) + rim * (1 - normal.z);
    shade += bands * sin(BAND_FREQUENCY * dot(normal.xy, light.xy));
    shade *= 1 - shadow * surface.z * (1 - RAISED_SHELTER * raised);
    float flatness = normal.z * normal.z * normal.z * normal.z;
    float3 lit = within(mix(colour.xyz, background, clearness * flatness) * shade, 0.0f, 255.0f);

    float highlight = highlight_of(fmax(dot(normal, halfway), 0), sharpness) - highlight_of(halfway.z, sharpness);
    float3 glint = mix((float3)(255), fmin(colour.xyz + METAL_GLINT, 255.0f), tint);
    float shine = within(numbers[20] + numbers[21] * presence(colour.xyz, numbers), 0.0f, 1.0f);
    return (float4)(mix(lit, glint, shine * within(gloss * highlight, 0.0f, 1.0f)), colour.w);
}
