// Fills each output pixel from the patch of source that a warp gives it. Follows warp.cl.
// The twin of src/render/stack/native/resample.rs; `Mapping` explains the arguments.
//
// The source is one image or, past the device's limit, equal tiles in the layers of another. `layout`
// is its size and that of a tile, which is 0 without tiles.
#define SOURCE read_only image2d_t whole, read_only image2d_array_t tiles, int4 layout

// Reads a pixel that lies inside the source, with channels up to 1.
INLINE float4 fetch(SOURCE, int2 place) {
    if (!layout.z) return read_imagef(whole, EXACT, place);
    int2 tile = place / layout.hi;
    int across = (layout.x + layout.z - 1) / layout.z;
    return read_imagef(tiles, EXACT, (int4)(place - tile * layout.hi, tile.y * across + tile.x, 0));
}

// The pixel that stands in for one that may lie outside; -1 for none.
INLINE int bring_in(int pixel, int side, uint border) {
    if (pixel >= 0 && pixel < side) return pixel;
    if (border == Transparent) return -1;
    if (border == Clamp) return clamp(pixel, 0, side - 1);
    int period = border == Wrap ? side : 2 * side;
    int rest = (pixel % period + period) % period;
    return rest < side ? rest : period - 1 - rest;
}

// The weight of a pixel at this distance from a sample: a box, a tent, or Catmull and Rom's cubic.
INLINE float weight(const int taps, float gap) {
    if (taps < 4) return taps == 1 ? 1 : 1 - gap;
    return gap < 1 ? 1 + gap * gap * (1.5f * gap - 2.5f) : 2 + gap * (gap * (2.5f - 0.5f * gap) - 4);
}

// Samples the source at a point, from `taps` pixels each way. A hardware sampler would round its weights, and stop at
// a tile's edge.
INLINE float4 interpolate(SOURCE, const int taps, uint2 borders, float2 point) {
    point = within(point, -FARTHEST, FARTHEST);
    int2 first = convert_int2_sat_rtn(taps == 1 ? point + 0.5f : point) - (taps - 1) / 2;
    float4 sum = 0;
    for (int y = first.y; y < first.y + taps; y++) {
        int row = bring_in(y, layout.y, borders.y);
        for (int x = first.x; x < first.x + taps; x++) {
            int column = bring_in(x, layout.x, borders.x);
            float share = weight(taps, fabs(point.x - x)) * weight(taps, fabs(point.y - y));
            if (row >= 0 && column >= 0) sum += share * fetch(whole, tiles, layout, (int2)(column, row));
        }
    }
    return 255 * sum;
}

// Measures one side of the patch that a pixel covers. Gives the step between its samples in `xy`, and their count in
// `z`.
INLINE float3 measure(float2 side, bool is_on_map, int2 size, uint2 borders) {
    // Neighbours on the two sides of a map's seam are close together.
    float2 lap = convert_float2(size);
    side -= select((float2)(0), lap * rint(side / lap), borders == (uint2)(Wrap));
    float span = is_on_map ? length_of(side.x, side.y) : 0;
    float samples = within(ceil(span - SAMPLE_SLACK), 1.0f, MOST_SAMPLES);
    // A sample already spans a pixel, so the samples spread over one less than the side.
    return (float3)(side * (within(span - 1, 0.0f, 2 * MOST_SAMPLES) / fmax(span * (samples - 1), 1)), samples);
}

// `method` is the sampling, the two borders, and whether the source is premultiplied. `placing` is the
// gain and the offset. A `remap_size` of 0 means that the shape is used.
kernel void resample(SOURCE, uint4 method, uint averages, uint shape, float4 parameters, float4 canvas,
                     float2 origin, float pixel, float4 placing, global const float2 *remap, int2 remap_size,
                     float4 backdrop, float4 haze, float4 north, float4 south, PASS) {
    PLACE_WITHIN(place, size);
    WarpSpot here;
    float cover;
    float3 across = (float3)(0, 0, 1);
    float3 down = across;
    // This traces the pixel, then its neighbours in their square of four. A loop keeps one copy of the warps.
    _Pragma("nounroll") for (int n = 0; n < (averages ? 3 : 1); n++) {
        float2 at = convert_float2(place ^ (int2)(n & 1, n >> 1));
        float2 plane = (at - origin) * pixel;
        WarpSpot spot = remap_size.x ? look_up(remap, remap_size, canvas, at)
                                     : warp(shape, parameters, plane.x, plane.y);
        spot.point = spot.point * placing.lo + placing.hi;
        bool is_shown = all(at + 0.5f >= canvas.lo) && all(at + 0.5f < canvas.hi);
        float covered = is_shown ? within(spot.margin * (1 / pixel) + 0.5f, 0.0f, 1.0f) : 0;
        if (n == 0) {
            here = spot;
            cover = covered;
            if (cover == 0) break;
        } else {
            float3 side = measure(spot.point - here.point, covered > 0, layout.lo, method.yz);
            if (n == 1) across = side;
            if (n == 2) down = side;
        }
    }

    // The mean of the patch, to which the polar caps, the lamp, the backdrop and the air are then added.
    float4 sum = 0;
    for (float row = 0; row < down.z && cover > 0; row++) {
        for (float column = 0; column < across.z; column++) {
            float2 point = here.point + (column - (across.z - 1) / 2) * across.xy + (row - (down.z - 1) / 2) * down.xy;
            if (method.x == Nearest) sum += interpolate(whole, tiles, layout, 1, method.yz, point);
            if (method.x == Bilinear) sum += interpolate(whole, tiles, layout, 2, method.yz, point);
            if (method.x == Bicubic) sum += interpolate(whole, tiles, layout, 4, method.yz, point);
        }
    }
    sum = cover * mix(sum / (across.z * down.z), here.cap > 0 ? north : south, fabs(here.cap));
    float4 colour = (float4)(sum.xyz * here.light, sum.w) + backdrop * (1 - sum.w / 255) + haze * here.haze;
    FINISH(method.w ? unpremultiplied(colour) : colour);
}
