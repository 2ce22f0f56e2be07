// How pins and regions choose their part of a cloth.
#include "app/scene/parts.h"

#define IN_BOX(member) .offset = offsetof(scene_box, member)

static const field box_fields[] = {
    {"min", read_vector, IN_BOX(min), .required = true},
    {"max", read_vector, IN_BOX(max), .required = true},
    {0},
};

bool read_box(const entry *e, void *target)
{
    return read_fields(e, box_fields, target);
}

bool read_vertices(const entry *list, const scene_mesh *mesh, const uint32_t **vertices,
                   uint32_t *count)
{
    uint32_t *listed = allocate_items(list, sizeof *listed, count);
    if (!listed)
        return false;
    *vertices = listed;
    for (uint32_t i = 0; i < *count; i++) {
        entry item = entry_item(list, i);
        if (!scene_mesh_read_vertex(mesh, &item, &listed[i]))
            return false;
    }
    return true;
}
