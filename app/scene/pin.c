#include "app/scene/parts.h"

#define IN_PIN(member) .offset = offsetof(scene_pin, member)
#define IN_BOX(member) .offset = offsetof(scene_box, member)

enum { BY_VERTICES, BY_BOX, BY_GROUP };
static const char *const selectors[] = {"vertices", "box", "group", NULL};

static const field box_fields[] = {
    {"min", read_vector, IN_BOX(min), .required = true},
    {"max", read_vector, IN_BOX(max), .required = true},
    {0},
};

static const field pin_fields[] = {
    {.key = "vertices"},
    {"box", read_section, IN_PIN(box), .fields = box_fields},
    {.key = "group"},
    {"release", read_number, IN_PIN(def.release), .range = &not_negative},
    {"stiffness", read_number, IN_PIN(def.stiffness), .range = &not_negative},
    {"keys", read_keys, IN_PIN(def.animation)},
    {"pivot", read_pivot, IN_PIN(def.animation)},
    {"attach", .read = read_unsupported},
    {0},
};

static bool read_vertices(const entry *list, const scene_mesh *mesh, tela_pin_def *def)
{
    uint32_t *vertices = allocate_items(list, sizeof *vertices, &def->vertex_count);
    if (!vertices)
        return false;
    def->vertices = vertices;

    for (uint32_t i = 0; i < def->vertex_count; i++) {
        entry item = entry_item(list, i);
        if (!scene_mesh_read_vertex(mesh, &item, &vertices[i]))
            return false;
    }
    return true;
}

static bool read_pin(const entry *e, const scene_mesh *mesh, scene_pin *pin)
{
    int selector;
    pin->def = tela_default_pin_def();
    if (!read_fields(e, pin_fields, pin) || !pick_one_key(e, selectors, &selector) ||
        !keep_source(e, &pin->source))
        return false;

    pin->has_box = selector == BY_BOX;
    if (pin->has_box)
        return true;
    entry choice = entry_child(e, selectors[selector]);
    bool chosen = selector == BY_VERTICES ? read_vertices(&choice, mesh, &pin->def)
                                          : scene_mesh_select(mesh, &choice, &pin->def.vertices,
                                                              &pin->def.vertex_count);
    if (chosen && pin->def.vertex_count == 0)
        return REJECT(&choice,
                      "the pin selects no vertex of this cloth; choose some, or remove it");
    return chosen;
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
