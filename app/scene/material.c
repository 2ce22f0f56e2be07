// A `material`: a preset's name, or a map.
#include "app/base/names.h"
#include "app/scene/measured.h"
#include "app/scene/parts.h"

#include <string.h>

#define IN_FABRIC(member) .offset = offsetof(tela_fabric, member)

#define MIN_STRAIN_LIMIT 0.001

static const range strain_limit = {0, 1, "from 0.001 to 1, such as 0.02 for 2%, or 0 for none"};

bool load_preset(const loader *l, const char *name, tela_fabric *fabric)
{
    *fabric = (tela_fabric)TELA_SIZED(*fabric);
    return l->released_presets ? tela_preset(name, &fabric->material)
                               : tela_fabric_preset(name, fabric);
}

static bool read_preset(const entry *e, tela_fabric *fabric, scene_fit *fit)
{
    const char *name = NULL;
    if (!read_text(e, &name))
        return false;
    *fit = (scene_fit){0};
    if (load_preset(e->loader, name, fabric))
        return true;
    if (strchr(name, '.'))
        return REJECT(e, "unknown material '%.60s'; for a measured fabric, write {u3m: FILE}",
                      name);
    suggestion s = {.word = name};
    for (uint32_t i = 0; tela_preset_name(i); i++)
        suggestion_offer(&s, tela_preset_name(i));
    return REJECT(e, "unknown material '%.60s'; %s", name, suggestion_text(&s));
}

// A new parameter of tela_fabric needs only a row at the end, and settings.c lists it where it is
// not 0.
const field material_fields[] = {
    {.key = "preset"},
    {.key = "u3m"},
    {"density", read_number, IN_FABRIC(material.density), .range = &positive},
    {"stretch", read_pair, IN_FABRIC(material.stretch), .range = &positive},
    {"shear", read_number, IN_FABRIC(material.shear), .range = &not_negative},
    {"bend", read_pair, IN_FABRIC(material.bend), .range = &not_negative},
    {"damping", read_number, IN_FABRIC(material.damping), .range = &not_negative},
    {"thickness", read_number, IN_FABRIC(material.thickness), .range = &positive},
    {"friction", read_number, IN_FABRIC(material.friction), .range = &not_negative},
    {"stiffening", read_pair, IN_FABRIC(stiffening), .range = &not_negative},
    {"shear_stiffening", read_number, IN_FABRIC(shear_stiffening), .range = &not_negative},
    {"strain_limit", read_number, IN_FABRIC(strain_limit), .unlimited = true,
     .range = &strain_limit},
    {"hysteresis", read_number, IN_FABRIC(hysteresis), .range = &zero_to_one},
    {"yield_curvature", read_number, IN_FABRIC(yield_curvature), .unlimited = true,
     .range = &not_negative},
    {"tear", read_pair, IN_FABRIC(tear), .unlimited = true, .range = &not_negative},
    {0},
};

// A stiffness that is given without its stiffening is linear. `stretch` alone makes the shear
// linear too, as it was in version 0.1, unless the shear was measured.
static void make_linear(const node *map, tela_fabric *fabric, scene_fit *fit)
{
    const bool threads = node_find(map, "stretch") && !node_find(map, "stiffening");
    if (threads) {
        fabric->stiffening[0] = fabric->stiffening[1] = 0;
        fit->fitted &= ~fit_key("stiffening");
    }
    if (node_find(map, "shear") || (threads && !(fit->fitted & fit_key("shear")))) {
        fabric->shear_stiffening = 0;
        fit->fitted &= ~fit_key("shear_stiffening");
    }
}

// The preset comes first, then the measurements, and then the other keys.
static bool read_map(const entry *e, tela_fabric *fabric, scene_fit *fit)
{
    const entry preset = entry_child(e, "preset"), u3m = entry_child(e, "u3m");
    const entry limit = entry_child(e, "strain_limit");
    if ((preset.node && !read_preset(&preset, fabric, fit)) ||
        (u3m.node && !read_measured(&u3m, fabric, fit)))
        return false;
    make_linear(e->node, fabric, fit);
    if (limit.node)
        fabric->strain_limit = 0; // which `.inf` leaves
    if (node_find(e->node, "yield_curvature"))
        fabric->yield_curvature = 0; // likewise
    if (node_find(e->node, "tear"))
        fabric->tear[0] = fabric->tear[1] = 0;
    if (!read_fields(e, material_fields, fabric))
        return false;
    for (const field *f = material_fields; f->key; f++)
        fit->given |= node_find(e->node, f->key) ? fit_key(f->key) : 0;
    fit->fitted &= ~fit->given;
    return !limit.node || fabric->strain_limit == 0 || fabric->strain_limit >= MIN_STRAIN_LIMIT ||
           reject_kind(&limit, strain_limit.text);
}

bool read_material(const entry *owner, tela_fabric *fabric, scene_fit *fit)
{
    const entry e = entry_child(owner, "material");
    return !e.node ||
           (e.node->kind == NODE_SCALAR ? read_preset(&e, fabric, fit) : read_map(&e, fabric, fit));
}
