// A `material`: a preset's name, or a map.
#include "app/names.h"
#include "app/scene/parts.h"

#define IN_MATERIAL(member) .offset = offsetof(tela_material, member)

static bool read_preset(const entry *e, void *target)
{
    const char *name = NULL;
    if (!read_text(e, &name))
        return false;
    if (tela_preset(name, target))
        return true;
    suggestion s = {.word = name};
    for (uint32_t i = 0; tela_preset_name(i); i++)
        suggestion_offer(&s, tela_preset_name(i));
    return REJECT(e, "unknown material '%.60s'; %s", name, suggestion_text(&s));
}

// The preset comes first, for the other keys to replace its values.
static const field material_fields[] = {
    {"preset", .read = read_preset},
    {"density", read_number, IN_MATERIAL(density), .range = &positive},
    {"stretch", read_pair, IN_MATERIAL(stretch), .range = &positive},
    {"shear", read_number, IN_MATERIAL(shear), .range = &not_negative},
    {"bend", read_pair, IN_MATERIAL(bend), .range = &not_negative},
    {"damping", read_number, IN_MATERIAL(damping), .range = &not_negative},
    {"thickness", read_number, IN_MATERIAL(thickness), .range = &positive},
    {"friction", read_number, IN_MATERIAL(friction), .range = &not_negative},
    {0},
};

bool read_material(const entry *e, void *target)
{
    return e->node->kind == NODE_SCALAR ? read_preset(e, target)
                                        : read_fields(e, material_fields, target);
}
