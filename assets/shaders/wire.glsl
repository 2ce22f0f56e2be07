// The edges of the cloth, drawn over its shaded faces.

#ifdef VERTEX
layout(location = 0) in vec3 vertex_position;

void main()
{
    gl_Position = clip_in_front((to_world * vec4(vertex_position, 1.0)).xyz, 1e-3);
}
#else
uniform vec3 color; // of the cloth

void main()
{
    bool pale_cloth = dot(color, vec3(0.3, 0.6, 0.1)) > 0.6;
    fragment = pale_cloth ? vec4(0.05, 0.04, 0.08, 0.5) : vec4(1.0, 0.97, 0.92, 0.4);
}
#endif
