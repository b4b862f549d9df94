// From a point of the output to a point of the source. Follows projections.cl. The twin of native.rs in
// src/render/stack/stages/warp, where mapping.rs explains the plane, whose y runs downwards.

// What a pixel shows.
typedef struct {
    // A point on the warp's plane, or on the map.
    float2 point;
    // About how far inside the shape's outline it is, on the plane.
    float margin;
    // What the colour is multiplied by.
    float light;
    // The share of the air's colour that is added.
    float haze;
    // The share that a polar cap has. It is negative for the southern one.
    float cap;
} WarpSpot;

// A spot that is fully shown, unlit and without haze.
INLINE WarpSpot plain(float x, float y) {
    return (WarpSpot){(float2)(x, y), FLT_MAX, 1, 0};
}

INLINE WarpSpot on_map(Position position) {
    return (WarpSpot){(float2)(position.longitude / (2 * M_PI_F), -position.latitude / M_PI_F), position.margin, 1, 0};
}

// How far `value` is past the nearest whole number.
INLINE float past_whole(float value) {
    return value - rint(value);
}

// The coordinate grid's point for an output pixel. One that is not finite shows nothing.
INLINE WarpSpot look_up(global const float2 *points, int2 size, float4 canvas, float2 pixel) {
    float2 place = (pixel - canvas.lo + 0.5f) * (convert_float2(size) / (canvas.hi - canvas.lo));
    int2 entry = clamp(convert_int2_sat_rtn(place), (int2)(0), size - 1);
    float2 point = points[(size_t)entry.y * size.x + entry.x];
    return all(isfinite(point)) ? plain(point.x, point.y) : (WarpSpot){(float2)(0), -FLT_MAX, 1, 0};
}

INLINE WarpSpot turned(float x, float y, float cosine, float sine) {
    return plain(x * cosine + y * sine, y * cosine - x * sine);
}

INLINE WarpSpot swirl(float x, float y, float twist, float inverse_radius) {
    float depth = fmax(1 - length_of(x, y) * inverse_radius, 0);
    float angle = twist * depth * depth;
    return turned(x, y, cos(angle), sin(angle));
}

INLINE WarpSpot fisheye(float x, float y, float bulge, float inverse_square_reach) {
    float scale = 1 - bulge + bulge * (x * x + y * y) * inverse_square_reach;
    return plain(x * scale, y * scale);
}

// Bounces between two mirrors, each `reach` from the origin.
INLINE float reflect(float along, float reach) {
    return (4 * fabs(past_whole(along / (4 * reach) + 0.25f)) - 1) * reach;
}

INLINE WarpSpot kaleidoscope(float x, float y, float wedge, float turn, float2 reach) {
    float radius = length_of(x, y);
    float angle = fabs(past_whole(atan2(x, -y) / wedge)) * wedge + turn;
    return plain(reflect(radius * cos(angle), reach.x), reflect(radius * sin(angle), reach.y));
}

INLINE WarpSpot tunnel(float x, float y, float shading) {
    float radius = fmax(length_of(x, y), 1e-3f);
    float light = 1 - shading * (1 - smoothstep(0.0f, 1.0f, radius * 1.5f));
    return (WarpSpot){(float2)(atan2(x, -y) / (2 * M_PI_F), 0.25f / radius), radius - 0.02f, light, 0};
}

INLINE WarpSpot little_planet(float x, float y) {
    return on_map((Position){atan2(x, -y), 2 * atan2(length_of(x, y), 0.6f) - M_PI_2_F, FLT_MAX});
}

// Shades a solid, and wraps it in air that is thickest at its outline.
INLINE WarpSpot lit(WarpSpot spot, float3 normal, float shading) {
    float facing = fmax(dot(normal, (float3)(LAMP)), 0);
    float thickness = spot.margin > 0 ? within(1 - normal.z, 0.0f, 1.0f) : 1 / (1 - 9 * spot.margin);
    float sheen = spot.margin > 0 ? 0.1f * facing * facing * facing : 0;
    spot.light = 1 + shading * (1.15f * facing - 0.9f);
    spot.haze = shading * (0.42f * thickness * thickness * thickness * thickness + sheen);
    return spot;
}

INLINE WarpSpot globe(float x, float y, float2 tilt, float shading) {
    float3 normal = (float3)(x, -y, sqrt(fmax(1 - x * x - y * y, 0)));
    WarpSpot spot = on_map(on_sphere(normal, tilt, 1 - length_of(x, y)));
    float north = dot(normal.yz, tilt);
    spot.cap = copysign(smoothstep(CAP_EDGES, fabs(north)), north);
    return lit(spot, normal, shading);
}

INLINE float quartic(float3 terms, float z) {
    return terms.x + z * (terms.y + z * (terms.z + z * z));
}

// The quartic's dip in front of its middle, if it has one.
INLINE float dip(float linear, float square) {
    float z = 1;
    for (int n = 0; n < 8; n++) {
        float slope = linear + z * (2 * square + 4 * z * z);
        float bend = 2 * square + 12 * z * z;
        z = within(z - slope / fmax(bend, 1e-3f), 0.0f, 1.0f);
    }
    return z;
}

// Along a line of sight the torus is a quartic in depth, negative inside. Newton's method finds the
// quartic's two dips, and bisection the surface in front of the nearest that is inside.
INLINE WarpSpot torus(float x, float down, float cosine, float sine, float shading) {
    const float tube = 1 - RING;
    const float girth = 4 * RING * RING;
    float y = -down;
    float base = x * x + y * y + RING * RING - tube * tube;
    float3 terms = (float3)(base * base - girth * (x * x + y * y * sine * sine), 2 * girth * cosine * sine * y,
                            2 * base - girth * cosine * cosine);
    float nearer = dip(terms.y, terms.z);
    float farther = -dip(-terms.y, terms.z);
    float near_value = quartic(terms, nearer);
    float far_value = quartic(terms, farther);
    float z = near_value < fmax(far_value, 0) ? nearer : farther;
    float stride = 1 - z;
    for (int n = 0; n < 16; n++) {
        stride *= 0.5f;
        z += quartic(terms, z + stride) < 0 ? stride : 0;
    }
    float up = y * cosine + z * sine;
    float front = z * cosine - y * sine;
    float spoke = fmax(length_of(x, front), 1e-6f);
    float outwards = (spoke - RING) / spoke;
    float3 normal = (float3)(x * outwards, up * cosine - front * outwards * sine,
                             up * sine + front * outwards * cosine);
    float2 point = (float2)(atan2(x, front), -atan2(up, spoke - RING)) / (2 * M_PI_F);
    return lit((WarpSpot){point, -fmin(near_value, far_value) / (2 * girth * tube), 1, 0}, normal / tube, shading);
}

// What the point (x, y) of the plane shows. `given` holds the numbers from `Warp::parameters`.
INLINE WarpSpot warp(uint shape, float4 given, float x, float y) {
    switch (shape) {
    case Swirl: return swirl(x, y, given.x, given.y);
    case Fisheye: return fisheye(x, y, given.x, given.y);
    case Kaleidoscope: return kaleidoscope(x, y, given.x, given.y, given.zw);
    case Tunnel: return tunnel(x, y, given.z);
    case LittlePlanet: return little_planet(x, y);
    case Torus: return torus(x, y, given.x, given.y, given.z);
    case Globe: return globe(x, y, given.xy, given.z);
    case Albers: return on_map(albers(x, -y, given.x, given.y, given.z));
    case LambertAzimuthal: return on_map(lambert_azimuthal(x, -y, given.xy));
    case LambertConic: return on_map(lambert_conic(x, -y, given.x, given.y, given.z, given.w));
    case Mercator: return on_map(mercator(x, -y));
    case Orthographic: return on_map(orthographic(x, -y, given.xy));
    case Polyconic: return on_map(polyconic(x, -y));
    case Robinson: return on_map(robinson(x, -y));
    case Stereographic: return on_map(stereographic(x, -y, given.xy));
    case TransverseMercator: return on_map(transverse_mercator(x, -y));
    case WinkelTripel: return on_map(winkel_tripel(x, -y));
    default: return turned(x, y, given.x, given.y);
    }
}
