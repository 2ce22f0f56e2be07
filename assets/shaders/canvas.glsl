// Glyphs and rounded rectangles. See `corner` in render/canvas.c.

VARYING vec2 inner;
VARYING vec4 color;
flat VARYING vec3 shape;

#ifdef VERTEX
layout(location = 0) in vec2 vertex_position;
layout(location = 1) in vec2 vertex_inner;
layout(location = 2) in vec4 vertex_color;
layout(location = 3) in vec3 vertex_shape;

void main()
{
    inner = vertex_inner;
    color = vertex_color;
    shape = vertex_shape;
    gl_Position = to_clip * vec4(vertex_position, 0.0, 1.0);
}
#else
uniform sampler2D atlas;

void main()
{
    vec2 beyond = abs(inner) - shape.xy + shape.z;
    float outside = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - shape.z;
    float glyph = sqrt(texture(atlas, inner).r); // or light text would look thin
    float cover = shape.x > 0.0 ? clamp(0.5 - outside, 0.0, 1.0) : glyph;
    fragment = vec4(color.rgb, color.a * cover);
}
#endif
