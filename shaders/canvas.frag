// Shows the picture pixel for pixel, over black. `pixel` is in its pixels, from canvas.vert.
uniform sampler2D picture;
in vec2 pixel;
out vec4 colour;

void main() {
    vec4 stored = texelFetch(picture, ivec2(pixel), 0);
    colour = vec4(stored.rgb * stored.a, 1.0);
}
