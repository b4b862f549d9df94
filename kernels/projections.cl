// Inverse map projections of the unit sphere, with y northwards. The twin of projections.rs in
// src/render/stack/stages/warp, where `Warp::parameters` supplies the parameters.

// A place on the sphere, in radians.
typedef struct {
    float longitude;
    float latitude;
    // About how far inside the map's outline the point is; negative outside.
    float margin;
} Position;

// A point of the sphere as seen from above the latitude with this cosine and sine.
INLINE Position on_sphere(float3 point, float2 tilt, float margin) {
    float north = point.y * tilt.x + point.z * tilt.y;
    float front = point.z * tilt.x - point.y * tilt.y;
    return (Position){atan2(point.x, front), atan2(north, length_of(point.x, front)), margin};
}

INLINE Position orthographic(float x, float y, float2 tilt) {
    return on_sphere((float3)(x, y, sqrt(fmax(1 - x * x - y * y, 0))), tilt, 1 - length_of(x, y));
}

INLINE Position lambert_azimuthal(float x, float y, float2 tilt) {
    float square = x * x + y * y;
    float scale = sqrt(fmax(1 - square / 4, 0));
    return on_sphere((float3)(x * scale, y * scale, 1 - square / 2), tilt, 2 - sqrt(square));
}

INLINE Position stereographic(float x, float y, float2 tilt) {
    return on_sphere((float3)(x, y, 1 - (x * x + y * y) / 4), tilt, FLT_MAX);
}

INLINE Position albers(float x, float y, float cone, float apex, float c) {
    float radius = length_of(x, apex - y);
    float angle = atan2(x, apex - y);
    float sine = (c - radius * radius * cone * cone) / (2 * cone);
    float margin = fmin((M_PI_F * cone - fabs(angle)) * radius, (1 - fabs(sine)) / fmax(radius * cone, 0.1f));
    return (Position){angle / cone, asin(within(sine, -1.0f, 1.0f)), margin};
}

// The latitude at this height on Mercator's map.
INLINE float gudermannian(float value) {
    return 2 * atan(exp(value)) - M_PI_2_F;
}

INLINE Position lambert_conic(float x, float y, float cone, float apex, float equator, float rim) {
    float radius = fmax(length_of(x, apex - y), 1e-9f);
    float angle = atan2(x, apex - y);
    float margin = fmin((M_PI_F * cone - fabs(angle)) * radius, rim - radius);
    return (Position){angle / cone, gudermannian(log(equator / radius) / cone), margin};
}

INLINE Position mercator(float x, float y) {
    return (Position){x, gudermannian(y), fmin(M_PI_F - fabs(x), MERCATOR_REACH - fabs(y))};
}

INLINE Position transverse_mercator(float x, float y) {
    float3 point = (float3)(sinh(within(x, -40.0f, 40.0f)), sin(y), cos(y));
    return on_sphere(point, (float2)(1, 0), fmin(MERCATOR_REACH - fabs(x), M_PI_F - fabs(y)));
}

// Newton's method finds the parallel, a circle, that passes through the point.
INLINE Position polyconic(float x, float y) {
    float north = fmax(fabs(y), 1e-4f);
    float latitude = fmin(north / (1 + x * x / 2), 1);
    for (int n = 0; n < 6; n++) {
        float rise = north - latitude;
        float square = x * x + rise * rise;
        float sine = sin(latitude);
        float cosine = cos(latitude);
        latitude -= (square * sine - 2 * rise * cosine) / ((square + 2) * cosine);
        latitude = within(latitude, 1e-6f, M_PI_2_F - 1e-3f);
    }
    float sine = sin(latitude);
    float cosine = cos(latitude);
    float longitude = atan2(x * sine, cosine - (north - latitude) * sine) / sine;
    return (Position){longitude, copysign(latitude, y), (M_PI_F - fabs(longitude)) * cosine};
}

constant float robinson_lengths[] = {ROBINSON_LENGTHS};
constant float robinson_heights[] = {ROBINSON_HEIGHTS};

// Interpolates along straight lines in Robinson's table, which has a parallel every five degrees.
INLINE Position robinson(float x, float y) {
    float2 scale = (float2)(ROBINSON_SCALE);
    float height = fabs(y) / scale.y;
    float parallels = 0;
    float width = 1;
    for (int n = 1; n < sizeof robinson_heights / sizeof(float); n++) {
        float rise = robinson_heights[n] - robinson_heights[n - 1];
        float share = within((height - robinson_heights[n - 1]) / rise, 0.0f, 1.0f);
        parallels += share;
        width += share * (robinson_lengths[n] - robinson_lengths[n - 1]);
    }
    width *= scale.x;
    float margin = fmin(M_PI_F * width - fabs(x), scale.y - fabs(y));
    return (Position){x / width, copysign(parallels * (M_PI_F / 36), y), margin};
}

// Newton's method. Its limits lie a little outside the map, where points off it come to rest.
INLINE Position winkel_tripel(float x, float y) {
    float longitude = within(x * 1.25f, -M_PI_F, M_PI_F);
    float latitude = within(y * 0.9f, -1.4f, 1.4f);
    for (int n = 0; n < 6; n++) {
        float sine = sin(latitude);
        float cosine = cos(latitude);
        float mid_sin = sin(longitude / 2);
        float mid_cos = cos(longitude / 2);
        float arc_cos = cosine * mid_cos;
        float arc_sin = fmax(length_of(sine, cosine * mid_sin), 1e-3f);
        float stretch = atan2(arc_sin, arc_cos) / arc_sin;
        float growth = within((1 - stretch * arc_cos) / (arc_sin * arc_sin), 0.0f, 2.0f);
        float by_longitude = growth * cosine * mid_sin / 2;
        float by_latitude = growth * sine * mid_cos;
        float x_error = longitude * M_2_PI_F + 2 * stretch * cosine * mid_sin - 2 * x;
        float y_error = latitude + stretch * sine - 2 * y;
        float2 x_slopes = (float2)(M_2_PI_F + 2 * cosine * mid_sin * by_longitude + stretch * arc_cos,
                                   2 * mid_sin * (cosine * by_latitude - stretch * sine));
        float2 y_slopes = (float2)(sine * by_longitude, 1 + stretch * cosine + sine * by_latitude);
        float scale = 1 / (x_slopes.x * y_slopes.y - x_slopes.y * y_slopes.x);
        longitude = within(longitude - (x_error * y_slopes.y - y_error * x_slopes.y) * scale, -3.3f, 3.3f);
        latitude = within(latitude - (y_error * x_slopes.x - x_error * y_slopes.x) * scale, -1.62f, 1.62f);
    }
    return (Position){longitude, latitude, fmin((M_PI_F - fabs(longitude)) * 0.6f, M_PI_2_F - fabs(latitude))};
}
