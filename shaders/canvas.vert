// One triangle that covers the viewport, with the picture's first row at the edge whose y is `top`.
uniform vec2 size;
uniform float top;
out vec2 pixel;

void main() {
    // The three corners are (0, 0), (2, 0) and (0, 2), where the viewport runs from 0 to 1.
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    pixel = corner * size;
    gl_Position = vec4(2.0 * corner.x - 1.0, top * (1.0 - 2.0 * corner.y), 0.0, 1.0);
}
