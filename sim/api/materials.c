// Fabrics: the presets, and the range of each parameter.
#include "sim/api/validate.h"

#define IN_FABRIC(member) offsetof(tela_fabric, member)
#define FABRIC(...)                                                                                \
    {                                                                                              \
        .material = __VA_ARGS__                                                                    \
    }

static const struct {
    const char *name; // in messages
    size_t offset;
    size_t count;
    bool may_be_zero;
} parameters[] = {
    {"the density", IN_FABRIC(material.density), 1, false},
    {"stretch", IN_FABRIC(material.stretch), 2, false},
    {"bend", IN_FABRIC(material.bend), 2, true},
    {"shear", IN_FABRIC(material.shear), 1, true},
    {"damping", IN_FABRIC(material.damping), 1, true},
    {"the thickness", IN_FABRIC(material.thickness), 1, false},
    {"friction", IN_FABRIC(material.friction), 1, true},
    {"stiffening", IN_FABRIC(stiffening), 2, true},
    {"shear stiffening", IN_FABRIC(shear_stiffening), 1, true},
    {"the strain limit", IN_FABRIC(strain_limit), 1, true},
    {"hysteresis", IN_FABRIC(hysteresis), 1, true},
    {"the yield curvature", IN_FABRIC(yield_curvature), 1, true},
    {"the tension that tears", IN_FABRIC(tear), 2, true},
};

// Typical values, in the middle of the ranges that are reported for each fabric.
static const struct {
    const char *name;
    tela_fabric fabric;
} presets[] = {
    // density, stretch, shear, bend, damping, thickness, friction; stiffening, shear_stiffening
    {"silk", FABRIC({0.05, {800, 800}, 8, {6e-7, 6e-7}, 0.01, 0.001, 0.2}, {0.025, 0.025}, 0.5)},
    {"cotton",
     FABRIC({0.15, {1000, 1000}, 50, {5e-6, 5e-6}, 0.01, 0.002, 0.3}, {0.003, 0.003}, 0.5)},
    {"denim",
     FABRIC({0.4, {3000, 2000}, 150, {1e-4, 7e-5}, 0.01, 0.0025, 0.5}, {0.028, 0.016}, 0.4)},
    {"wool", FABRIC({0.25, {1500, 1500}, 25, {2e-5, 2e-5}, 0.01, 0.003, 0.45}, {0.003, 0.04}, 0.5)},
    {"jersey", FABRIC({0.19, {60, 25}, 15, {6e-6, 3e-6}, 0.01, 0.002, 0.5})},
    {"leather", FABRIC({0.7, {6000, 6000}, 2000, {6e-4, 6e-4}, 0.01, 0.003, 0.6})},
};

enum { PRESET_COUNT = sizeof presets / sizeof *presets };

const char *tela_preset_name(uint32_t index)
{
    return index < PRESET_COUNT ? presets[index].name : NULL;
}

// Not strcasecmp, which follows the caller's locale: in Turkish, I is not the capital of i.
static bool equals_in_any_case(const char *word, const char *lower_case)
{
    for (; *lower_case; word++, lower_case++)
        if (*word != *lower_case && *word != *lower_case - 'a' + 'A')
            return false;
    return !*word;
}

bool tela_fabric_preset(const char *name, tela_fabric *fabric)
{
    for (uint32_t k = 0; name && k < PRESET_COUNT; k++) {
        tela_fabric preset = presets[k].fabric;
        preset.size = sizeof preset;
        if (equals_in_any_case(name, presets[k].name))
            return copy_sized(fabric, &preset);
    }
    return false;
}

bool tela_preset(const char *name, tela_material *material)
{
    tela_fabric fabric = TELA_SIZED(fabric);
    const bool found = tela_fabric_preset(name, &fabric);
    if (found)
        *material = fabric.material;
    return found;
}

tela_status read_fabric(tela_sim *sim, const tela_fabric *fabric, const tela_material *material,
                        tela_fabric *whole)
{
    *whole = (tela_fabric){.size = sizeof *whole, .material = *material};
    REQUIRE(sim, !fabric || fabric->size >= IN_FABRIC(material) + sizeof *material,
            "the fabric's size is not set; use TELA_SIZED");
    if (fabric)
        TRY(sim_copy_sized(sim, whole, fabric));
    double *const limits[] = {&whole->strain_limit, &whole->yield_curvature, &whole->tear[0],
                              &whole->tear[1]};
    for (int k = 0; k < 4; k++)
        *limits[k] = *limits[k] == INFINITY ? 0 : *limits[k];
    for (size_t k = 0; k < sizeof parameters / sizeof *parameters; k++) {
        const double *values = (const double *)((const char *)whole + parameters[k].offset);
        for (const double *x = values; x < values + parameters[k].count; x++)
            REQUIRE(sim, parameters[k].may_be_zero ? at_least_zero(*x) : positive(*x),
                    "%s must be %s, not %g", parameters[k].name,
                    parameters[k].may_be_zero ? "0 or more" : "above 0", *x);
    }
    const double limit = whole->strain_limit;
    REQUIRE(sim, limit == 0 || (limit >= 0.001 && limit <= 1),
            "the strain limit must be 0, or from 0.001 to 1 (0.02 is 2%%), not %g", limit);
    REQUIRE(sim, whole->hysteresis <= 1, "hysteresis must be from 0 to 1, not %g",
            whole->hysteresis);
    return TELA_OK;
}
