// The items of `colliders`.
#include "app/base/names.h"
#include "app/formats/character/character.h"
#include "app/scene/parts.h"

#define IN_COLLIDER(member) .offset = offsetof(scene_collider, member)

static const field sphere_fields[] = {
    {"center", read_vector, IN_COLLIDER(def.center)},
    {"radius", read_number, IN_COLLIDER(def.radius), .required = true, .range = &positive},
    {0},
};

static const field plane_fields[] = {
    {"point", read_vector, IN_COLLIDER(def.center)},
    {"normal", read_direction, IN_COLLIDER(def.normal)},
    {0},
};

static const field box_fields[] = {
    {"center", read_vector, IN_COLLIDER(def.center)},
    {"size", read_vector, IN_COLLIDER(def.sides), .required = true, .range = &positive},
    {0},
};

static const field capsule_fields[] = {
    {"from", read_vector, IN_COLLIDER(def.center)},
    {"to", read_vector, IN_COLLIDER(def.end)},
    {"radius", read_number, IN_COLLIDER(def.radius), .required = true, .range = &positive},
    {0},
};

const field collider_fields[] = {
    {"name", read_name, IN_COLLIDER(name)},
    {"sphere", read_section, .fields = sphere_fields, .unlisted = true},
    {"plane", read_section, .fields = plane_fields, .unlisted = true},
    {"box", read_section, .fields = box_fields, .unlisted = true},
    {"capsule", read_section, .fields = capsule_fields, .unlisted = true},
    {.key = "mesh"},
    {.key = "group"},
    {.key = "ignore"},
    {.key = "animation"},
    {"scale", read_number, IN_COLLIDER(def.placement.scale), .range = &positive},
    {"rotate", read_vector, IN_COLLIDER(def.placement.rotate)},
    {"translate", read_vector, IN_COLLIDER(def.placement.translate)},
    {"friction", read_number, IN_COLLIDER(def.friction),
     .keys_offset = offsetof(scene_collider, friction_keys), .range = &not_negative},
    {"offset", read_number, IN_COLLIDER(def.offset), .range = &not_negative},
    {.key = "keys"},
    {"pivot", read_pivot, IN_COLLIDER(def.animation)},
    {"cache", read_path, IN_COLLIDER(cache.path)},
    {"cache_fps", read_number, IN_COLLIDER(cache.fps), .range = &frame_rate, .unlisted = true},
    {"cache_start", read_number, IN_COLLIDER(cache.start),
     .if_infinite = "the cache would never play, so give one of its frames"},
    {0},
};

// One group, or a list of them.
static bool read_ignored(const entry *owner, const scene_mesh *mesh, tela_collider_def *def)
{
    const entry e = entry_child(owner, "ignore");
    if (!e.node || e.node->kind == NODE_NULL)
        return true;
    const bool is_list = e.node->kind == NODE_LIST;
    bool *is_ignored = ARENA_NEW(e.loader->scratch, bool, def->mesh.triangle_count);
    uint32_t *ignored = ARENA_NEW(e.loader->memory, uint32_t, def->mesh.triangle_count);
    if (!is_ignored || !ignored)
        return OUT_OF_MEMORY(e.loader->problem);
    for (size_t k = 0; k < (is_list ? e.node->count : 1); k++) {
        const entry group = is_list ? entry_item(&e, k) : e;
        const uint32_t *triangles;
        uint32_t count;
        if (!scene_mesh_select_faces(mesh, &group, &triangles, &count))
            return false;
        for (uint32_t n = 0; n < count; n++)
            is_ignored[triangles[n]] = true;
    }
    for (uint32_t t = 0; t < def->mesh.triangle_count; t++)
        if (is_ignored[t])
            ignored[def->ignored_count++] = t;
    def->ignored = ignored;
    return true;
}

static bool is_character(const entry *e)
{
    const node *mesh = node_find(e->node, "mesh");
    return mesh && mesh->kind == NODE_SCALAR && is_character_file(mesh->text);
}

static bool read_mesh(const entry *e, scene_collider *collider)
{
    scene_mesh loaded = {0};
    scene_cache *cache = &collider->cache;
    bool ok = is_character(e) ? scene_mesh_load_character(&loaded, e)
                              : scene_mesh_load(&loaded, e, "mesh");
    if (ok && loaded.rig && loaded.rig->last_time > loaded.rig->first_time) {
        cache->path = loaded.path;
        cache->rig = loaded.rig;
    }
    collider->def.mesh = (tela_mesh){.positions = loaded.mesh.positions,
                                     .vertex_count = loaded.mesh.vertex_count,
                                     .triangles = loaded.mesh.triangles,
                                     .triangle_count = loaded.mesh.triangle_count};
    ok = ok &&
         (!cache->path || read_deformation(e, cache->rig ? "mesh" : "cache", &loaded, cache,
                                           &collider->def.mesh.positions)) &&
         read_ignored(e, &loaded, &collider->def);
    scene_mesh_free(&loaded);
    return ok;
}

static bool check_needs(const entry *e, const char *key, const char *needed)
{
    entry dependent = entry_child(e, key);
    return !dependent.node || node_find(e->node, needed) ||
           REJECT(&dependent, "'%s' is only for a collider with a '%s'; add one, or remove it", key,
                  needed);
}

static bool check_motion_keys(const entry *e)
{
    const entry cache = entry_child(e, "cache"), animation = entry_child(e, "animation");
    if (is_character(e))
        return !cache.node || REJECT(&cache, "a glTF or FBX file moves by its 'animation'; remove "
                                             "'cache', or use an OBJ mesh");
    return check_needs(e, "cache_fps", "cache") && check_needs(e, "cache_start", "cache") &&
           (!animation.node ||
            REJECT(&animation,
                   "'animation' is only for a 'mesh' that is glTF or FBX; for OBJ, use 'cache'"));
}

static bool read_collider(const entry *e, scene_collider *collider)
{
    int shape;
    collider->def = tela_default_collider_def(TELA_MESH);
    if (!read_fields(e, collider_fields, collider) ||
        !read_keys(e, &collider->def.animation, &collider->def.eased) ||
        !pick_one_key(e, shape_names, &shape) || !keep_source(e, &collider->source))
        return false;

    collider->def.shape = (tela_shape)shape;
    return check_needs(e, "group", "mesh") && check_needs(e, "cache", "mesh") &&
           check_needs(e, "ignore", "mesh") && check_motion_keys(e) &&
           (shape != TELA_MESH || read_mesh(e, collider));
}

bool read_colliders(const entry *e, void *target)
{
    scene_desc *s = target;
    s->colliders = allocate_items(e, sizeof *s->colliders, &s->collider_count);
    if (!s->colliders)
        return false;
    for (uint32_t i = 0; i < s->collider_count; i++) {
        entry item = entry_item(e, i);
        s->colliders[i].name = arena_printf(&s->memory, "collider%u", i);
        if (!s->colliders[i].name)
            return OUT_OF_MEMORY(e->loader->problem);
        s->colliders[i].cache.owner = "collider";
        s->colliders[i].cache.fps = s->colliders[i].cache.rig_fps = s->settings.fps;
        if (!read_collider(&item, &s->colliders[i]))
            return false;
    }
    return true;
}
