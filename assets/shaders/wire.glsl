// The edges of the cloth, drawn over its shaded faces.

#ifdef VERTEX
layout(location = 0) in vec3 vertex_position;

void main()
{
    gl_Position = clip_in_front((to_world * vec4(vertex_position, 1.0)).xyz, 1e-3);
}
#else
void main()
{
    fragment = vec4(1.0, 0.97, 0.92, 0.4);
}
#endif
