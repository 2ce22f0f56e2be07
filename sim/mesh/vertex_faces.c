#include "sim/mesh/vertex_faces.h"

bool vertex_faces_build(vertex_faces *fans, const uint32_t *faces, uint32_t face_count,
                        uint32_t vertex_count, pool *memory)
{
    const uint32_t corners = 3 * face_count;
    fans->first = POOL_NEW(memory, uint32_t, (size_t)vertex_count + 1);
    fans->faces = POOL_NEW(memory, uint32_t, corners);
    if (memory->failed)
        return false;
    for (uint32_t corner = 0; corner < corners; corner++)
        fans->first[faces[corner]]++;
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++)
        fans->first[vertex + 1] += fans->first[vertex];
    for (uint32_t corner = corners; corner-- > 0;)
        fans->faces[--fans->first[faces[corner]]] = corner / 3;
    return true;
}

void vertex_faces_mirror(const vertex_faces *fans, uint32_t vertex_count, mirror *m)
{
    MIRROR(m, fans->first, (size_t)vertex_count + 1, MIRROR_SENT);
    MIRROR(m, fans->faces, (size_t)fans->first[vertex_count], MIRROR_SENT);
}
