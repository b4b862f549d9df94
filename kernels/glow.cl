// The blurred picture's difference from the background is eased to between -1 and 1. Light then fills that
// share of the room above a channel, and shadow of the room below, so that neither clips.
// The numbers are the blurred picture's factor, the strength and the background.
INLINE float4 glow(float4 colour, OPERATION) {
    float3 light = (read_stretched(extra, place, numbers[0]).xyz - vload3(0, numbers + 2)) * numbers[1];
    colour.xyz += light / (1 + fabs(light)) * select(colour.xyz, 255 - colour.xyz, light > 0);
    return colour;
}
