// Writes one pixel, which GL then reads back to prove that a texture is really shared.
kernel void probe(uint4 colour, write_only image2d_t picture) {
    write_imagef(picture, (int2)(0, 0), convert_float4(colour) / 255.0f);
}
