// A cloth's `pins`, and the colliders to which they are attached.
#include "app/base/names.h"
#include "app/scene/parts.h"

#include <string.h>

#define IN_PIN(member) .offset = offsetof(scene_pin, member)

static bool read_attach(const entry *e, void *target)
{
    scene_pin *pin = target;
    if (pin->def.animation.key_count)
        return REJECT(e, "'keys' and 'attach' exclude each other; put the keys on the collider");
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
    {"keys", read_keys, IN_PIN(def.animation)},
    {"pivot", read_pivot, IN_PIN(def.animation)},
    {"attach", .read = read_attach},
    {.key = "at"},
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

static bool read_pin(const entry *e, const scene_mesh *mesh, scene_pin *pin)
{
    int selector;
    pin->def = tela_default_pin_def();
    if (!read_fields(e, pin_fields, pin) || !pick_one_key(e, selector_names, &selector) ||
        !keep_source(e, &pin->source))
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
