#include "app/scene/findings.h"

#include "app/scene/measured.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#define MAX_LIKELY_SIZE 20.0 // m
#define FITTING_STRAIN 0.1
#define MAX_STRAINED_SHARE 0.2 // of a cloth's faces
#define POOR_FIT 0.15

bool add_warning(finding_list *list, const char *source, problem *p, const char *format, ...)
{
    finding f = {.is_warning = true, .source = source};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(f.text, sizeof f.text, format, arguments);
    va_end(arguments);
    return ARRAY_PUSH(list, f) || OUT_OF_MEMORY(p);
}

static bool note_repairs(finding_list *list, const scene_cloth *cloth, const tela_cloth_info *info,
                         problem *p)
{
    const struct {
        uint32_t count;
        const char *one, *many, *action;
    } repairs[] = {
        {info->welded_vertices, "duplicate vertex", "duplicate vertices", "welded"},
        {info->unused_vertices, "vertex", "vertices", "in no face left in place"},
        {info->degenerate_faces, "face", "faces", "without area dropped"},
        {info->repeated_faces, "repeated face", "repeated faces", "dropped"},
        {info->sliver_faces, "sliver", "slivers", "merged"},
        {info->reversed_faces, "face", "faces", "turned over"},
        {info->branching_edges, "edge", "edges", "with more than two faces kept"},
        {info->faces_without_warp, "face", "faces", "without usable UVs given a warp"},
        {cloth->ignored_lines, "'l' line", "'l' lines", "with an end off the cloth ignored"},
    };

    finding f = {.source = cloth->source};
    const int start = snprintf(f.text, sizeof f.text, "repaired '%s'", cloth->name);
    int end = start;
    for (size_t i = 0; i < COUNT_OF(repairs); i++)
        if (repairs[i].count)
            end += snprintf(f.text + end, sizeof f.text - (size_t)end, "%s %u %s %s",
                            end > start ? "," : ":", repairs[i].count,
                            repairs[i].count == 1 ? repairs[i].one : repairs[i].many,
                            repairs[i].action);
    return end == start || ARRAY_PUSH(list, f) || OUT_OF_MEMORY(p);
}

static bool check_size(finding_list *list, const scene_cloth *cloth, const tela_mesh *placed,
                       problem *p)
{
    scene_box box = mesh_bounds(placed);
    double across = 0;
    for (int k = 0; k < 3; k++)
        across = fmax(across, box.max[k] - box.min[k]);
    return across <= MAX_LIKELY_SIZE ||
           add_warning(list, cloth->source, p,
                       "'%s' is %.4g m across; if it is not in metres, set %s", cloth->name, across,
                       cloth->edge > 0
                           ? "its pattern's properties.units_in_meter (100 for centimetres)"
                           : "'scale' (0.01 for centimetres)");
}

static bool check_seams(finding_list *list, const scene_cloth *cloth, uint32_t left_out, problem *p)
{
    const uint32_t lost = cloth->lost_stitches;
    if (lost && !add_warning(list, cloth->source, p,
                             "'%s' is not sewn by %u 'l' line%s to a fork or to another group; "
                             "join the two sides of a seam directly, and keep both in one cloth",
                             cloth->name, lost, lost == 1 ? "" : "s"))
        return false;
    return !left_out ||
           add_warning(
               list, cloth->source, p,
               "'%s' has %u stitch%s left out that would collapse an edge, so a seam "
               "may pucker; give its two sides as chains, in 'seams: [{a: [...], b: [...]}]'",
               cloth->name, left_out, left_out == 1 ? "" : "es");
}

static bool check_sealing(finding_list *list, const scene_desc *s, const scene_cloth *cloth,
                          const tela_cloth_info *info, problem *p)
{
    return !cloth->def.sealed || info->stitches == 0 || cloth->def.start ||
           s->settings.settle > 0 ||
           add_warning(list, cloth->source, p,
                       "'%s' is sealed as soon as it is sewn, before its pressure can fill it; "
                       "give time.settle a second or so",
                       cloth->name);
}

// Only where the scene does not give the value itself.
static bool check_fit(finding_list *list, const scene_fit *fit, problem *p)
{
    fit_quality tests[FIT_TESTS];
    fit_qualities(tests, fit);
    for (const fit_quality *t = tests; fit->source && t < tests + FIT_TESTS; t++) {
        if (fit->given & fit_key(t->key))
            continue;
        if (t->error < 0 &&
            !add_warning(list, fit->source, p,
                         "%.400s has no usable test of %s, so that is %s; give '%s' to set it",
                         fit->path, t->test, t->instead, t->key))
            return false;
        if (t->error > POOR_FIT && !add_warning(list, fit->source, p,
                                                "the fit to %s in %.400s is poor, with an error of "
                                                "%.0f%%; check that test, or give '%s'",
                                                t->test, fit->path, 100 * t->error, t->key))
            return false;
    }
    return true;
}

static bool check_fits(finding_list *list, const scene_cloth *cloth, problem *p)
{
    bool ok = check_fit(list, &cloth->fit, p);
    for (uint32_t r = 0; ok && r < cloth->region_count; r++)
        ok = check_fit(list, &cloth->regions[r].fit, p);
    return ok;
}

// The largest |(1 +- FITTING_STRAIN) / (1 - shrink) - 1|: an edge that fits its pattern has no
// more.
static double largest_fitting_strain(double shrink)
{
    return fmax((1 + FITTING_STRAIN) / (1 - shrink) - 1, 1 - (1 - FITTING_STRAIN) / (1 - shrink));
}

// For each vertex, the strain that its regions account for, or 0. NULL if there is no memory.
static double *allow_for_regions(const scene_cloth *cloth, const double *placed, arena *scratch)
{
    const tela_mesh *mesh = &cloth->def.mesh;
    double *allowed = ARENA_NEW(scratch, double, mesh->vertex_count);
    bool *is_chosen = ARENA_NEW(scratch, bool, mesh->vertex_count);
    uint32_t *faces = ARENA_NEW(scratch, uint32_t, mesh->triangle_count);
    if (!allowed || !is_chosen || !faces)
        return NULL;
    for (uint32_t r = 0; r < cloth->region_count; r++) {
        const scene_region *region = &cloth->regions[r];
        double strain = largest_fitting_strain(region->def.shrink);
        size_t count = scene_region_faces(region, mesh, placed, is_chosen, faces);
        for (size_t i = 0; i < 3 * count; i++) {
            uint32_t vertex = mesh->triangles[3 * (size_t)faces[i / 3] + i % 3];
            allowed[vertex] = fmax(allowed[vertex], strain);
        }
    }
    return allowed;
}

// The share of faces that are strained at every corner beyond what `allowed` explains.
static double strained_share(const tela_mesh *mesh, const float *strain, const double *allowed)
{
    double count = 0;
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        bool strained = true;
        for (size_t k = 0; k < 3; k++) {
            uint32_t vertex = mesh->triangles[3 * t + k];
            strained = strained && strain[vertex] > fmax(allowed[vertex], FITTING_STRAIN);
        }
        count += strained;
    }
    return count / mesh->triangle_count;
}

static bool check_pattern(finding_list *list, const scene_cloth *cloth, tela_sim *sim, tela_id id,
                          const tela_mesh *placed, problem *p)
{
    arena scratch = {0};
    float *strain = ARENA_NEW(&scratch, float, placed->vertex_count);
    const double *allowed = allow_for_regions(cloth, placed->positions, &scratch);
    const bool ok = strain && allowed ? library_call(sim, tela_inspect_cloth(sim, id, strain, NULL),
                                                     cloth->source, p)
                                      : OUT_OF_MEMORY(p);
    const double share = ok ? strained_share(&cloth->def.mesh, strain, allowed) : 0;
    arena_free(&scratch);
    if (share <= MAX_STRAINED_SHARE)
        return ok;
    return add_warning(list, cloth->source, p,
                       "%.0f%% of '%s' starts strained by more than %.0f%%, as its UVs do not "
                       "have the mesh's lengths; %sunwrap it without stretch, or use 'rest: shape'",
                       100 * share, cloth->name, 100 * FITTING_STRAIN,
                       cloth->def.pattern_scale > 0 ? "check 'pattern_scale', " : "");
}

typedef struct side_text {
    char text[200];
} side_text;

static side_text name_triangle(const scene_desc *s, const tela_frame_stats *stats, int side)
{
    const scene_cloth *cloth = &s->cloths[stats->crossing_cloths[side]];
    const char *panel = scene_cloth_panel(cloth, stats->crossing_triangles[side]);
    side_text result;
    snprintf(result.text, sizeof result.text, "triangle %u of '%.100s'%s%.60s%s",
             stats->crossing_triangles[side], cloth->name, panel ? " (in '" : "",
             panel ? panel : "", panel ? "')" : "");
    return result;
}

static side_text name_other_side(const scene_desc *s, const tela_frame_stats *stats)
{
    if (stats->crossing_collider == TELA_NO_ID)
        return name_triangle(s, stats, 1);
    side_text result;
    snprintf(result.text, sizeof result.text, "'%s'", s->colliders[stats->crossing_collider].name);
    return result;
}

crossings_text describe_crossings(const scene_desc *s, const tela_frame_stats *stats,
                                  uint32_t count)
{
    const double *x = stats->crossing_place;
    crossings_text result;
    snprintf(result.text, sizeof result.text, "%u %s at [%.6g, %.6g, %.6g] between %s and %s",
             count, count == 1 ? "crossing" : "crossings, one", x[0], x[1], x[2],
             name_triangle(s, stats, 0).text, name_other_side(s, stats).text);
    return result;
}

crossings_text describe_passing(const scene_desc *s, const tela_frame_stats *stats)
{
    const double *x = stats->crossing_place;
    crossings_text result;
    snprintf(result.text, sizeof result.text, "%s passes right through %s at [%.6g, %.6g, %.6g]",
             name_other_side(s, stats).text, name_triangle(s, stats, 0).text, x[0], x[1], x[2]);
    return result;
}

uint32_t crossings_as_given(tela_sim *sim, const tela_frame_stats *start)
{
    const int cloths = start->crossing_collider == TELA_NO_ID ? 2 : 1;
    for (int k = 0; k < cloths && start->crossings; k++) {
        tela_cloth_info info = TELA_SIZED(info);
        if (tela_get_cloth_info(sim, start->crossing_cloths[k], &info) == TELA_OK &&
            info.is_wrapped)
            return 0;
    }
    return start->crossings;
}

bool scene_findings(finding_list *list, const scene_desc *s, tela_sim *sim, problem *p)
{
    *list = (finding_list){0};
    for (tela_id id = 0; id < s->cloth_count; id++) {
        const scene_cloth *cloth = &s->cloths[id];
        tela_cloth_info info = TELA_SIZED(info);
        tela_cloth_view view = TELA_SIZED(view);
        if (!library_call(sim, tela_get_cloth_info(sim, id, &info), cloth->source, p) ||
            !library_call(sim, tela_read_cloth(sim, id, &view), cloth->source, p) ||
            !note_repairs(list, cloth, &info, p) || !check_size(list, cloth, &view.mesh, p) ||
            !check_seams(list, cloth, info.stitches_left_out, p) || !check_fits(list, cloth, p) ||
            !check_sealing(list, s, cloth, &info, p) ||
            (cloth->def.rest == TELA_REST_PATTERN && !info.is_wrapped && !cloth->def.start &&
             !check_pattern(list, cloth, sim, id, &view.mesh, p)))
            return false;
    }
    for (uint32_t i = 0; i < s->collider_count; i++) {
        const scene_collider *c = &s->colliders[i];
        if (c->cache.warning &&
            !add_warning(list, c->cache.source, p, "the %s of '%s' %s",
                         c->cache.rig ? "animation" : "cache", c->name, c->cache.warning))
            return false;
    }

    tela_frame_stats start = TELA_SIZED(start);
    return library_call(sim, tela_get_stats(sim, &start), s->name, p) &&
           (!crossings_as_given(sim, &start) ||
            add_warning(list, s->name, p, "the scene starts with %s; move the cloth clear",
                        describe_crossings(s, &start, start.crossings).text));
}
