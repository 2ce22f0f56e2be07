// Depth alone, as a light sees it.

#ifdef VERTEX
layout(location = 0) in vec3 vertex_position;

void main()
{
    gl_Position = to_clip * vec4(vertex_position, 1.0);
}
#else
void main()
{
}
#endif
