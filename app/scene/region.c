// A cloth's `regions`, and the faces that each has.
#include "app/base/names.h"
#include "app/scene/parts.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define IN_REGION(member) .offset = offsetof(scene_region, member)

const range shrink_share = {-INFINITY, 1 - DBL_EPSILON, "a share below 1, such as 0.1 for 10%"};

const field region_fields[] = {
    {.key = "vertices"},
    {"box", read_section, IN_REGION(box), .fields = bounds_fields},
    {.key = "group"},
    {"material", IN_REGION(fabric), .fields = material_fields},
    {"shrink", read_number, IN_REGION(def.shrink),
     .keys_offset = offsetof(scene_region, shrink_keys), .range = &shrink_share},
    {0},
};

static bool read_region(const entry *e, const scene_mesh *mesh, scene_region *region)
{
    int selector;
    if (!read_fields(e, region_fields, region) ||
        !read_material(e, &region->fabric, &region->fit) ||
        !pick_one_key(e, selector_names, &selector) || !keep_source(e, &region->source))
        return false;

    region->selector = (scene_selector)selector;
    entry choice = entry_child(e, selector_names[selector]);
    if (selector == BY_VERTICES)
        return scene_mesh_read_vertices(mesh, &choice, &region->vertices, &region->vertex_count);
    return selector == BY_BOX || scene_mesh_select_faces(mesh, &choice, &region->def.triangles,
                                                         &region->def.triangle_count);
}

bool read_regions(const entry *regions, const scene_mesh *mesh, scene_cloth *cloth)
{
    cloth->regions = allocate_items(regions, sizeof *cloth->regions, &cloth->region_count);
    if (!cloth->regions)
        return false;
    for (uint32_t i = 0; i < cloth->region_count; i++) {
        entry item = entry_item(regions, i);
        cloth->regions[i].def = tela_default_region_def();
        cloth->regions[i].def.shrink = cloth->def.shrink;
        cloth->regions[i].shrink_keys = cloth->shrink_keys;
        cloth->regions[i].fabric = cloth->fabric;
        cloth->regions[i].fit = cloth->fit;
        cloth->regions[i].fit.source = NULL;
        if (!read_region(&item, mesh, &cloth->regions[i]))
            return false;
    }
    return true;
}

uint32_t scene_region_faces(const scene_region *region, const tela_mesh *given,
                            const double *placed, bool *is_chosen, uint32_t *faces)
{
    if (region->selector == BY_GROUP) {
        memcpy(faces, region->def.triangles, region->def.triangle_count * sizeof *faces);
        return region->def.triangle_count;
    }
    for (size_t i = 0; i < given->vertex_count; i++)
        is_chosen[i] = region->selector == BY_BOX && scene_box_holds(&region->box, placed + 3 * i);
    for (uint32_t i = 0; i < region->vertex_count; i++)
        is_chosen[region->vertices[i]] = true;

    uint32_t count = 0;
    for (uint32_t t = 0; t < given->triangle_count; t++) {
        const uint32_t *corners = given->triangles + 3 * (size_t)t;
        if (is_chosen[corners[0]] && is_chosen[corners[1]] && is_chosen[corners[2]])
            faces[count++] = t;
    }
    return count;
}
