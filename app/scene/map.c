// A cloth's `maps`.
#include "app/scene/painted.h"
#include "app/scene/parts.h"

// In the order of tela_property.
const field map_fields[] = {
    {.key = "density"},
    {.key = "stretch"},
    {.key = "shear"},
    {.key = "bend"},
    {.key = "damping"},
    {.key = "thickness"},
    {.key = "friction"},
    {.key = "shrink"},
    {.key = "tear"},
    {.key = "yield_curvature"},
    {0},
};

// With no shrink to scale, a map gives the shares themselves. The greatest becomes the cloth's.
static void supply_shrink(scene_cloth *cloth, double *values, uint32_t count)
{
    bool has_shrink = cloth->def.shrink != 0 || cloth->shrink_keys.count > 0;
    for (const scene_region *r = cloth->regions; r < cloth->regions + cloth->region_count; r++)
        has_shrink |= r->def.shrink != 0 || r->shrink_keys.count > 0;
    for (uint32_t k = 0; !has_shrink && k < count; k++)
        cloth->def.shrink = values[k] > cloth->def.shrink ? values[k] : cloth->def.shrink;
    for (uint32_t k = 0; !has_shrink && cloth->def.shrink > 0 && k < count; k++)
        values[k] /= cloth->def.shrink;
    for (uint32_t k = 0; !has_shrink && k < cloth->region_count; k++)
        cloth->regions[k].def.shrink = cloth->def.shrink;
}

bool read_maps(const entry *maps, const scene_mesh *mesh, scene_cloth *cloth)
{
    if (!maps->node)
        return true;
    cloth->maps = ARENA_NEW(maps->loader->memory, scene_map, COUNT_OF(map_fields));
    if (!(cloth->maps ? read_fields(maps, map_fields, NULL) : OUT_OF_MEMORY(maps->loader->problem)))
        return false;
    for (tela_property k = 0; map_fields[k].key; k++) {
        const entry e = entry_child(maps, map_fields[k].key);
        if (!e.node)
            continue;
        scene_map *map = &cloth->maps[cloth->map_count++];
        map->def = (tela_map_def){sizeof map->def, .property = k};
        if (!keep_source(&e, &map->source) ||
            !read_painted(&e, &mesh->mesh, &not_negative, &map->def.values))
            return false;
        if (k == TELA_SHRINKAGE)
            supply_shrink(cloth, (double *)map->def.values, mesh->mesh.vertex_count);
        if (cloth->def.shrink >= 1)
            return REJECT(&e, "this map would shrink the cloth to nothing; give the cloth a "
                              "'shrink' such as 0.3 for it to scale");
    }
    return true;
}
