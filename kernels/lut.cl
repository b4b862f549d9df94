// Colour look-up tables. The numbers of both are the entries along a side, then for each channel the stored value that
// lies at the first entry and the entries to a unit, and then three channels for each entry.

// Where a colour lies among the entries: the first of those around it, and its share of the way to the next.
INLINE int3 lut_place(float3 colour, global const float *numbers, float3 *share) {
    float last = numbers[0] - 1;
    float3 along = within((colour - vload3(0, numbers + 1)) * vload3(0, numbers + 4), 0.0f, last);
    float3 first = fmin(floor(along), last - 1);
    *share = along - first;
    return convert_int3(first);
}

// Takes each channel through a curve of its own.
INLINE float4 lut_curves(float4 colour, OPERATION) {
    float3 share;
    int3 at = 3 * lut_place(colour.xyz, numbers, &share) + (int3)(0, 1, 2);
    global const float *entries = numbers + 7;
    float3 before = (float3)(entries[at.x], entries[at.y], entries[at.z]);
    float3 after = (float3)(entries[at.x + 3], entries[at.y + 3], entries[at.z + 3]);
    return (float4)(mix(before, after, share), colour.w);
}

// Interpolates in a cube, in which red changes fastest. The tetrahedron that holds a colour is the path from the first
// corner to the opposite one that takes the axes in the order of their shares.
INLINE float4 lut_cube(float4 colour, OPERATION) {
    float3 share;
    int3 first = lut_place(colour.xyz, numbers, &share);
    int side = numbers[0];
    int3 stride = (int3)(1, side, side * side);
    float most = fmax(fmax(share.x, share.y), share.z);
    float least = fmin(fmin(share.x, share.y), share.z);
    float middle = share.x + share.y + share.z - most - least;
    int start = first.x + first.y * stride.y + first.z * stride.z;
    int end = start + stride.x + stride.y + stride.z;
    int second = start + (share.x == most ? stride.x : share.y == most ? stride.y : stride.z);
    int third = end - (share.z == least ? stride.z : share.y == least ? stride.y : stride.x);
    global const float *entries = numbers + 7;
    float3 sum = (1 - most) * vload3(start, entries) + (most - middle) * vload3(second, entries) +
                 (middle - least) * vload3(third, entries) + least * vload3(end, entries);
    return (float4)(sum, colour.w);
}
