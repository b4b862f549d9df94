// Your own filter for lifelens, in OpenCL C 1.2. Save this file, and the picture follows.

// A constant marked like these becomes a slider or a colour button. Only `shade` can read it,
// so pass it on to any function of your own that needs it.
constant float AMOUNT = 0.3f;                        // @slider 0 1
constant float3 TINT = (float3)(1.0f, 0.45f, 0.2f);  // @colour

// Gives the colour of one pixel: red, green, blue and alpha, each from 0 to 1.
//   position                  runs from (0, 0) at the top left to (1, 1) at the bottom right
//   time                      is in seconds, and stands still while the cells are paused
//   sample(source, position)  is the picture so far, at any position
//   aspect(source)            is its width and height, in units of the shorter of the two
float4 shade(read_only image2d_t source, float2 position, float time) {
    float4 colour = sample(source, position);
    float wave = 0.5f + 0.5f * sin(6 * position.x - time);
    colour.xyz = mix(colour.xyz, 2 * colour.xyz * TINT, AMOUNT * 2 * wave);
    return colour;
}
