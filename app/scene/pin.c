// A cloth's `pins`, and the colliders to which they are attached.
#include "app/base/names.h"
#include "app/scene/painted.h"
#include "app/scene/parts.h"

#include <string.h>

#define IN_PIN(member) .offset = offsetof(scene_pin, member)

static bool read_attach(const entry *e, void *target)
{
    scene_pin *pin = target;
    pin->def.attached = true;
    return read_name(e, &pin->attach) && keep_source(e, &pin->attach_source);
}

const field pin_fields[] = {
    {.key = "vertices"},
    {"box", read_section, IN_PIN(box), .fields = bounds_fields},
    {.key = "group"},
    {"release", read_number, IN_PIN(def.release), .unlimited = true, .unlisted = true,
     .range = &not_negative},
    {"stiffness", read_number, IN_PIN(def.stiffness), .unlimited = true, .range = &not_negative},
    {.key = "keys"},
    {"pivot", read_pivot, IN_PIN(def.animation)},
    {"attach", .read = read_attach},
    {.key = "at"},
    {.key = "weights"},
    {"follow", read_path, IN_PIN(cache.path)},
    {"cache_fps", read_number, IN_PIN(cache.fps), .range = &frame_rate, .unlisted = true},
    {"cache_start", read_number, IN_PIN(cache.start),
     .if_infinite = "the cache would never play, so give one of its frames"},
    {"max_distance", read_number, IN_PIN(def.max_distance), .unlimited = true, .range = &positive},
    {"start", read_number, IN_PIN(def.start), .range = &not_negative},
    {0},
};

static bool read_places(const entry *list, scene_pin *pin)
{
    uint32_t count;
    double *places = allocate_items(list, 3 * sizeof *places, &count);
    if (places && (pin->selector != BY_VERTICES || count != pin->def.vertex_count))
        return REJECT(list, "'at' must have a point for each of the pin's 'vertices'; list both");
    for (size_t i = 0; places && i < count; i++) {
        const entry item = entry_item(list, i);
        if (!read_vector(&item, places + 3 * i))
            return false;
    }
    pin->def.places = places;
    return places;
}

static bool read_control(const entry *e, const scene_mesh *mesh, scene_pin *pin)
{
    const entry weights = entry_child(e, "weights"), attach = entry_child(e, "attach");
    if (attach.node && pin->def.animation.key_count)
        return REJECT(&attach,
                      "'keys' and 'attach' exclude each other; put the keys on the collider");
    if (attach.node && pin->cache.path)
        return REJECT(&attach, "'follow' and 'attach' exclude each other; remove one");
    if (!pin->cache.path &&
        (entry_child(e, "cache_fps").node || entry_child(e, "cache_start").node))
        return REJECT(
            e,
            "'cache_fps' and 'cache_start' are for a pin with 'follow'; add that, or remove them");
    return (!weights.node || read_painted(&weights, &mesh->mesh, &zero_to_one, &pin->weights)) &&
           (!pin->cache.path ||
            read_deformation(e, "follow", mesh, &pin->cache, &pin->first_shape));
}

// One with weights, or that follows a cache, need not choose.
static bool choose_all(const entry *e, const scene_mesh *mesh, scene_pin *pin)
{
    uint32_t *all = ARENA_NEW(e->loader->memory, uint32_t, mesh->mesh.vertex_count);
    for (uint32_t k = 0; all && k < mesh->mesh.vertex_count; k++)
        all[k] = k;
    pin->def.vertices = all;
    pin->def.vertex_count = mesh->mesh.vertex_count;
    return all || OUT_OF_MEMORY(e->loader->problem);
}

static bool read_pin(const entry *e, const scene_mesh *mesh, scene_pin *pin)
{
    int selector;
    pin->def = tela_default_pin_def();
    pin->cache.owner = "cloth";
    pin->cache.fps = e->loader->fps;
    if (!read_fields(e, pin_fields, pin) || !read_keys(e, &pin->def.animation, &pin->def.eased) ||
        !keep_source(e, &pin->source) || !read_control(e, mesh, pin))
        return false;
    bool chooses = !pin->weights && !pin->cache.path;
    for (const char *const *key = selector_names; *key; key++)
        chooses |= node_find(e->node, *key) != NULL;
    if (!chooses)
        return choose_all(e, mesh, pin);
    if (!pick_one_key(e, selector_names, &selector))
        return false;

    pin->selector = (scene_selector)selector;
    const entry at = entry_child(e, "at");
    if (selector == BY_BOX)
        return !at.node || read_places(&at, pin);
    entry choice = entry_child(e, selector_names[selector]);
    bool chosen =
        selector == BY_VERTICES
            ? scene_mesh_read_vertices(mesh, &choice, &pin->def.vertices, &pin->def.vertex_count)
            : scene_mesh_select_vertices(mesh, &choice, &pin->def.vertices, &pin->def.vertex_count);
    if (chosen && pin->def.vertex_count == 0)
        return REJECT(&choice,
                      "the pin selects no vertex of this cloth; choose some, or remove it");
    return chosen && (!at.node || read_places(&at, pin));
}

bool read_pins(const entry *pins, const scene_mesh *mesh, scene_cloth *cloth)
{
    cloth->pins = allocate_items(pins, sizeof *cloth->pins, &cloth->pin_count);
    if (!cloth->pins)
        return false;
    for (uint32_t i = 0; i < cloth->pin_count; i++) {
        entry item = entry_item(pins, i);
        if (!read_pin(&item, mesh, &cloth->pins[i]))
            return false;
    }
    return true;
}

static bool attach_pin(const scene_desc *s, scene_pin *pin, problem *p)
{
    const scene_collider *found = NULL;
    for (tela_id id = 0; id < s->collider_count; id++) {
        const scene_collider *c = &s->colliders[id];
        if (strcmp(c->name, pin->attach) != 0)
            continue;
        if (found)
            return BAD_INPUT(p,
                             "%s: the colliders at %s and %s are both named '%s'; give each its "
                             "own name",
                             pin->attach_source, found->source, c->source, c->name);
        found = c;
        pin->def.collider = id;
    }
    if (found)
        return true;
    suggestion names = {.word = pin->attach};
    for (uint32_t i = 0; i < s->collider_count; i++)
        suggestion_offer(&names, s->colliders[i].name);
    return BAD_INPUT(p, "%s: no collider has the name '%s'; %s", pin->attach_source, pin->attach,
                     suggestion_text(&names));
}

bool attach_pins(scene_desc *s, problem *p)
{
    for (scene_cloth *cloth = s->cloths; cloth < s->cloths + s->cloth_count; cloth++)
        for (uint32_t i = 0; i < cloth->pin_count; i++)
            if (cloth->pins[i].attach && !attach_pin(s, &cloth->pins[i], p))
                return false;
    return true;
}
