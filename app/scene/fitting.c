#include "app/scene/fitting.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define TAUT_STRAIN 0.1
// A garment is too small if so many of its vertices have an edge that is strained by this.
#define TIGHT_STRAIN 0.3
#define TIGHT_SHARE 0.01

enum { MOST_NAMED = 5 }; // seams of one cloth

typedef struct fitting {
    const scene_desc *scene;
    const scene_cloth *cloth;
    tela_cloth_info info;
    tela_cloth_view view;
    tela_stitch_view stitches;
    const char **panels; // (vertices) "" where there is none
    float *strain;       // (vertices)
    uint8_t *flags;      // (vertices)
    finding_list *list;
    problem *problem;
} fitting;

// The open stitches between two panels.
typedef struct open_seam {
    const uint32_t *widest;
    double width; // m
    uint32_t count;
} open_seam;

static const double *position_of(const fitting *f, size_t vertex)
{
    return f->view.mesh.positions + 3 * vertex;
}

static double gap_of(const fitting *f, const uint32_t *pair)
{
    const double *a = position_of(f, pair[0]), *b = position_of(f, pair[1]);
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

// A vertex that chains or detail have made is in the panel of its neighbours.
static void name_panels(const fitting *f)
{
    const tela_mesh *given = &f->cloth->def.mesh, *now = &f->view.mesh;
    for (uint32_t k = 0; k < now->vertex_count; k++)
        f->panels[k] = "";
    for (uint32_t t = 0; t < given->triangle_count; t++) {
        const char *name = scene_cloth_panel(f->cloth, t);
        for (size_t k = 0; name && k < 3; k++)
            f->panels[given->triangles[(size_t)3 * t + k]] = name;
    }
    for (size_t k = 0; k < (size_t)9 * now->triangle_count; k++) {
        const uint32_t own = now->triangles[k / 3], other = now->triangles[k / 9 * 3 + k % 3];
        if (own >= given->vertex_count && *f->panels[other])
            f->panels[own] = f->panels[other];
    }
}

// ---- Seams -------------------------------------------------------------------------------------

static bool has_shut_stitch(const fitting *f, const uint32_t *pair)
{
    bool found = false;
    for (size_t k = 0; k < (size_t)2 * f->stitches.count; k++) {
        const uint32_t *end = f->stitches.vertices + k;
        found |= (*end == pair[0] || *end == pair[1]) && gap_of(f, end - k % 2) == 0;
    }
    return found;
}

static const char *remedy_for(const fitting *f, const uint32_t *pair)
{
    if (f->flags[pair[0]] & f->flags[pair[1]] & TELA_PINNED)
        return "both sides are pinned, so free one";
    if (f->info.stitches_left_out && has_shut_stitch(f, pair))
        return "neighbours are sewn to one vertex, so give the two sides as chains";
    if (f->scene->settings.sew == 0)
        return "time.sew is 0, so give it a second to shut before frame 0";
    if (fmaxf(f->strain[pair[0]], f->strain[pair[1]]) > TAUT_STRAIN)
        return "the cloth there is pulled taut, so make it larger, or place the panels clear of "
               "what holds them back";
    return "place the panels with nothing between its sides; output.lead_in shows the sewing";
}

static bool report_seam(const fitting *f, const open_seam *s)
{
    const char *a = f->panels[s->widest[0]], *b = f->panels[s->widest[1]];
    char seam[160] = "a seam";
    if (*a && *b)
        snprintf(seam, sizeof seam, "the seam from '%.60s' to '%.60s'", a, b);
    const double *x = position_of(f, s->widest[0]);
    return add_warning(f->list, f->scene->name, f->problem,
                       "%u stitch%s still open at frame 0 in %s of '%s', by up to %.3g mm between "
                       "vertices %u and %u at [%.4g, %.4g, %.4g]; %s",
                       s->count, s->count == 1 ? " is" : "es are", seam, f->cloth->name,
                       1e3 * s->width, s->widest[0], s->widest[1], x[0], x[1], x[2],
                       remedy_for(f, s->widest));
}

static bool join_same_panels(const fitting *f, const uint32_t *a, const uint32_t *b)
{
    const int k = strcmp(f->panels[a[0]], f->panels[b[0]]) != 0;
    return strcmp(f->panels[a[0]], f->panels[b[k]]) == 0 &&
           strcmp(f->panels[a[1]], f->panels[b[!k]]) == 0;
}

static bool explain_unwrapped(const fitting *f)
{
    bool has_mesh = false;
    for (uint32_t k = 0; k < f->scene->collider_count; k++)
        has_mesh |= f->scene->colliders[k].def.shape == TELA_MESH;
    return !has_mesh || f->info.is_wrapped || f->cloth->def.start || f->scene->settings.sew == 0 ||
           add_warning(f->list, f->scene->name, f->problem,
                       "'%s' was not wrapped round a figure; if it is a garment, sew it into one "
                       "piece, give it no pins but attached ones, and place it round a body that "
                       "is one mesh",
                       f->cloth->name);
}

// The widest first. `gaps` is scratch, with room for each stitch.
static bool check_seams(const fitting *f, double *gaps)
{
    const uint32_t *pairs = f->stitches.vertices;
    double thickness = f->cloth->fabric.material.thickness;
    for (uint32_t k = 0; k < f->cloth->region_count; k++)
        thickness = fmax(thickness, f->cloth->regions[k].fabric.material.thickness);
    const size_t before = f->list->count;
    uint32_t left = 0;
    for (size_t k = 0; k < f->stitches.count; k++)
        left += (gaps[k] = gap_of(f, pairs + 2 * k)) > thickness;
    for (int named = 0; left > 0 && named < MOST_NAMED; named++) {
        open_seam s = {pairs, .width = gaps[0]};
        for (size_t k = 1; k < f->stitches.count; k++)
            s = gaps[k] > s.width ? (open_seam){pairs + 2 * k, .width = gaps[k]} : s;
        for (size_t k = 0; k < f->stitches.count; k++) {
            if (gaps[k] > thickness && join_same_panels(f, s.widest, pairs + 2 * k)) {
                gaps[k] = 0;
                s.count++;
            }
        }
        left -= s.count;
        if (!report_seam(f, &s))
            return false;
    }
    return (!left ||
            add_warning(f->list, f->scene->name, f->problem,
                        "%u more still open in other seams of '%s'", left, f->cloth->name)) &&
           (f->list->count == before || explain_unwrapped(f));
}

// ---- Size --------------------------------------------------------------------------------------

static bool check_size(const fitting *f)
{
    uint32_t count = 0, worst = 0;
    for (uint32_t k = 0; k < f->view.mesh.vertex_count; k++) {
        count += f->strain[k] > TIGHT_STRAIN && f->flags[k] & TELA_TOUCHES_COLLIDER;
        worst = f->strain[k] > f->strain[worst] ? k : worst;
    }
    const double *x = position_of(f, worst);
    const char *panel = f->panels[worst];
    return count <= TIGHT_SHARE * f->view.mesh.vertex_count ||
           add_warning(f->list, f->scene->name, f->problem,
                       "'%s' is too small for the figure, and is stretched by %.0f%%%s%.60s%s at "
                       "[%.4g, %.4g, %.4g]; cut it larger there, or give all the panels round "
                       "that part regions with a negative 'shrink'",
                       f->cloth->name, 100.0 * f->strain[worst], *panel ? " in '" : "", panel,
                       *panel ? "'" : "", x[0], x[1], x[2]);
}

static bool check_cloth(fitting *f, tela_sim *sim, tela_id id, arena *scratch)
{
    const char *source = f->cloth->source;
    problem *p = f->problem;
    if (!library_call(sim, tela_read_stitches(sim, id, &f->stitches), source, p))
        return false;
    if (f->stitches.count == 0)
        return true;
    if (!library_call(sim, tela_get_cloth_info(sim, id, &f->info), source, p) ||
        !library_call(sim, tela_read_cloth(sim, id, &f->view), source, p))
        return false;
    const size_t count = f->view.mesh.vertex_count;
    f->panels = ARENA_NEW(scratch, const char *, count);
    f->strain = ARENA_NEW(scratch, float, count);
    f->flags = ARENA_NEW(scratch, uint8_t, count);
    double *gaps = ARENA_NEW(scratch, double, f->stitches.count);
    if (!f->panels || !f->strain || !f->flags || !gaps)
        return OUT_OF_MEMORY(p);
    name_panels(f);
    return library_call(sim, tela_inspect_cloth(sim, id, f->strain, f->flags), source, p) &&
           check_seams(f, gaps) && (!f->info.is_wrapped || check_size(f));
}

bool scene_fitting(finding_list *list, const scene_desc *s, tela_sim *sim, problem *p)
{
    *list = (finding_list){0};
    bool ok = true;
    for (tela_id id = 0; ok && id < s->cloth_count; id++) {
        arena scratch = {0};
        fitting f = {s,
                     &s->cloths[id],
                     TELA_SIZED(f.info),
                     TELA_SIZED(f.view),
                     TELA_SIZED(f.stitches),
                     .list = list,
                     .problem = p};
        ok = check_cloth(&f, sim, id, &scratch);
        arena_free(&scratch);
    }
    return ok;
}
