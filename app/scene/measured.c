#include "app/scene/measured.h"

#include "app/base/names.h"
#include "app/base/path.h"
#include "app/formats/u3m.h"
#include "app/scene/checksum.h"
#include "app/scene/yaml/values.h"

#include <stdio.h>

// The panels of a garment often name one file, which is then fitted once.
struct earlier_fit {
    uint64_t checksum;
    tela_fabric before, after;
    tela_fit_report report;
    const struct earlier_fit *next;
};

unsigned fit_key(const char *key)
{
    static const char *const keys[] = {"density",          "stretch", "stiffening", "shear",
                                       "shear_stiffening", "bend",    "thickness",  NULL};
    const int index = name_index(keys, key);
    return index < 0 ? 0 : 1U << index;
}

#define UNMEASURED "as it would be without the file"

static fit_quality of_thread(const char *key, const char *test, const double errors[2], int thread)
{
    const char *other = thread ? "taken from the warp" : "taken from the weft";
    return (fit_quality){key, test, errors[thread], errors[1 - thread] < 0 ? UNMEASURED : other};
}

void fit_qualities(fit_quality list[FIT_TESTS], const scene_fit *fit)
{
    const tela_fit_report *r = &fit->report;
    list[0] = of_thread("stretch", "warp stretch", r->stretch_error, 0);
    list[1] = of_thread("stretch", "weft stretch", r->stretch_error, 1);
    list[2] = (fit_quality){"shear", "bias stretch", r->shear_error, UNMEASURED};
    list[3] = of_thread("bend", "warp bending", r->bend_error, 0);
    list[4] = of_thread("bend", "weft bending", r->bend_error, 1);
    list[5] = (fit_quality){"density", "mass", fit->has_density ? 0 : -1, UNMEASURED};
    list[6] = (fit_quality){"thickness", "thickness", fit->has_thickness ? 0 : -1, UNMEASURED};
}

static unsigned fitted_keys(const scene_fit *fit)
{
    fit_quality tests[FIT_TESTS];
    fit_qualities(tests, fit);
    unsigned keys = 0;
    for (size_t k = 0; k < FIT_TESTS; k++)
        keys |= tests[k].error >= 0 ? fit_key(tests[k].key) : 0;
    return keys | (keys & fit_key("stretch") ? fit_key("stiffening") : 0) |
           (keys & fit_key("shear") ? fit_key("shear_stiffening") : 0);
}

static uint64_t checksum_of(const u3m_file *u3m)
{
    uint64_t sum = checksum_numbers(0, (double[]){u3m->density, u3m->thickness}, 2);
    for (const tela_strip_test *t = u3m->tests; t < u3m->tests + u3m->test_count; t++) {
        sum = checksum_numbers(sum, (double[]){t->cut, t->kind, t->length, t->width}, 4);
        sum = checksum_numbers(sum, t->samples, 2 * (size_t)t->sample_count);
    }
    return sum;
}

// A material's main file leads on to its physics file.
static bool read_tests(const entry *e, u3m_file *u3m, scene_fit *fit)
{
    loader *l = e->loader;
    if (!keep_source(e, &fit->source) || !read_path(e, &fit->path) ||
        !u3m_read(u3m, fit->path, fit->source, l->scratch, l->problem))
        return false;
    if (!u3m->physics)
        return true;
    const char *main_path = fit->path;
    fit->path =
        arena_printf(l->memory, "%.*s%s", folder_length(main_path), main_path, u3m->physics);
    if (!fit->path)
        return OUT_OF_MEMORY(l->problem);
    return add_input(e, fit->path) && u3m_read(u3m, fit->path, main_path, l->scratch, l->problem) &&
           (!u3m->physics ||
            REJECT(e, "%.1000s is a material's main file, and not its physics file; name that",
                   fit->path));
}

static bool fit_tests(const entry *e, const u3m_file *u3m, tela_fabric *fabric, scene_fit *fit)
{
    loader *l = e->loader;
    for (const struct earlier_fit *f = l->fits; f; f = f->next)
        if (f->checksum == fit->checksum &&
            memcmp((const char *)&f->before, (const char *)fabric, sizeof *fabric) == 0) {
            *fabric = f->after;
            fit->report = f->report;
            return true;
        }

    const tela_fabric before = *fabric;
    struct earlier_fit *kept = ARENA_NEW(l->scratch, struct earlier_fit, 1);
    tela_sim *sim = kept ? tela_create() : NULL;
    if (!sim)
        return OUT_OF_MEMORY(l->problem);
    const tela_status status =
        tela_fit_fabric(sim, u3m->tests, u3m->test_count, fabric, &fit->report);
    const bool ok = library_call(sim, status, fit->path, l->problem);
    tela_destroy(sim);
    *kept = (struct earlier_fit){fit->checksum, before, *fabric, fit->report, l->fits};
    l->fits = kept;
    return ok;
}

bool read_measured(const entry *e, tela_fabric *fabric, scene_fit *fit)
{
    u3m_file u3m;
    const unsigned inherited = fit->fitted; // by a region, for what its own file lacks
    *fit = (scene_fit){.report = TELA_SIZED(fit->report)};
    if (!read_tests(e, &u3m, fit))
        return false;
    fit->checksum = checksum_of(&u3m);
    fit->has_density = u3m.density > 0;
    fit->has_thickness = u3m.thickness > 0;
    if (fit->has_density)
        fabric->material.density = u3m.density;
    if (fit->has_thickness)
        fabric->material.thickness = u3m.thickness;
    fabric->strain_limit = fabric->hysteresis = 0;
    if (!fit_tests(e, &u3m, fabric, fit))
        return false;
    fit->fitted = inherited | fitted_keys(fit);
    return fitted_keys(fit) & (fit_key("stretch") | fit_key("shear") | fit_key("bend")) ||
           REJECT(e,
                  "%.1000s has no usable test of stretch or bending; check its units, which are "
                  "cm and grams, or give the material's values",
                  fit->path);
}
