// A glossy bead of a fixed size on the screen, like the head of a pin.

uniform float diameter; // pixels

#ifdef VERTEX
layout(location = 0) in vec3 vertex_position;

void main()
{
    gl_Position = clip_in_front((to_world * vec4(vertex_position, 1.0)).xyz, 0.012);
    gl_PointSize = diameter;
}
#else
const vec3 color = vec3(1.0, 0.84, 0.38);

void main()
{
    vec2 p = 2.0 * gl_PointCoord - 1.0;
    float cover = clamp((1.0 - length(p)) * diameter / 2.0, 0.0, 1.0);
    if (cover == 0.0) {
        discard;
    }
    vec3 n = vec3(p, sqrt(max(1.0 - dot(p, p), 0.0)));
    float lit = max(dot(n, normalize(vec3(-0.4, -0.55, 0.75))), 0.0);
    fragment = vec4(color * (0.4 + 0.6 * lit) + 0.6 * pow(lit, 24.0), cover);
}
#endif
