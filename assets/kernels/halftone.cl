// Dots of cyan, magenta and yellow on paper, each ink on a screen at its own angle.

constant float DOTS = 90.0f;                            // @slider 20 300
constant float3 PAPER = (float3)(1.0f, 0.97f, 0.91f);   // @colour

// How much of each ink covers this pixel, if its screen is turned by `angle`.
float3 ink(read_only image2d_t source, float2 position, float dots, float angle) {
    float2 across = (float2)(cos(angle), sin(angle)), down = (float2)(-across.y, across.x), scale = aspect(source) * dots;
    float2 on_screen = (float2)(dot(position * scale, across), dot(position * scale, down)), centre = round(on_screen);
    float3 wanted = fmax(1 - sample(source, (centre.x * across + centre.y * down) / scale).xyz, 0.0f);
    float pixel = scale.y / get_image_height(source);
    return clamp((0.7f * sqrt(wanted) - distance(on_screen, centre)) / pixel + fmin(8 * wanted, 0.5f), 0.0f, 1.0f);
}

float4 shade(read_only image2d_t source, float2 position, float time) {
    float3 inks = (float3)(ink(source, position, DOTS, 0.26f).x, ink(source, position, DOTS, 1.31f).y, ink(source, position, DOTS, 0).z);
    return (float4)(PAPER * (1 - 0.92f * inks), sample(source, position).w);
}
