#include "sim/remesh/tear_sites.h"

#include "sim/forces/tension.h"

#include <stdlib.h>

// The least sine between an edge and the thread that it cuts.
#define LEAST_SINE 0.5

// Of the threads that run through the particle: each face counts by its share of the particle's
// pull along them, which is its area times the slope of the particle's shape function.
static double ratio_at(const world *w, const vertex_faces *fans, uint32_t particle, int thread)
{
    double sum = 0, width = 0;
    for (uint32_t n = fans->first[particle]; n < fans->first[particle + 1]; n++) {
        const uint32_t face = fans->faces[n], k = corner_with(&w->model, face, particle) % 3;
        const face_chart chart = model_chart(&w->model, face);
        const double share = chart.area * fabs(thread ? chart.dv[k] : chart.du[k]);
        sum += share * tension_ratio(&w->forces, &w->state, face, thread);
        width += share;
    }
    return w->model.concentration[particle] * sum / (width + 1e-300);
}

// The tension beside an edge, times the fourth power of its sine with the thread. So a grid's
// diagonals lose even beside a tip.
static double score_of(const world *w, uint32_t edge, int thread)
{
    const model *m = &w->model;
    const mesh_edge *e = &m->edges.edges[edge];
    double ratio = 0, sine = 0;
    for (uint32_t k = 0; e->count == 2 && k < 2; k++) {
        const uint32_t side = m->edges.sides[e->first + k];
        const face_chart chart = model_chart(m, side / 3);
        ratio += tension_ratio(&w->forces, &w->state, side / 3, thread) / 2;
        sine += fabs((thread ? chart.dv : chart.du)[side % 3]) / chart_slope(&chart, side % 3) / 2;
    }
    return sine < LEAST_SINE ? 0 : ratio * sine * sine * sine * sine;
}

static vec3 direction_of(const world *w, uint32_t edge, uint32_t particle)
{
    return vec3_sub(w->state.x[edge_other_end(&w->model, edge, particle)], w->state.x[particle]);
}

// Among the particle's edges that do not lead along `not_towards`; or NO_EDGE.
static uint32_t best_edge(const world *w, const vertex_faces *fans, uint32_t particle, int thread,
                          vec3 not_towards)
{
    const model *m = &w->model;
    uint32_t best = NO_EDGE;
    double most = 0;
    for (uint32_t n = fans->first[particle]; n < fans->first[particle + 1]; n++) {
        const uint32_t corner = corner_with(m, fans->faces[n], particle);
        for (int k = 0; k < 2; k++) {
            const uint32_t edge = m->edges.side_edge[k ? side_end(corner) : side_start(corner)];
            const double score = score_of(w, edge, thread);
            if (score > most && vec3_dot(direction_of(w, edge, particle), not_towards) <= 0) {
                most = score;
                best = edge;
            }
        }
    }
    return best;
}

static bool is_on_border(const model *m, const vertex_faces *fans, uint32_t particle)
{
    bool found = false;
    for (uint32_t n = fans->first[particle]; n < fans->first[particle + 1]; n++) {
        const uint32_t corner = corner_with(m, fans->faces[n], particle);
        found |= m->edges.edges[m->edges.side_edge[side_start(corner)]].count == 1 ||
                 m->edges.edges[m->edges.side_edge[side_end(corner)]].count == 1;
    }
    return found;
}

static tear_site site_at(const world *w, const vertex_faces *fans, uint32_t particle)
{
    const bool on_border = is_on_border(&w->model, fans, particle);
    tear_site worst = {particle, .is_tip = w->model.concentration[particle] > 1};
    for (int thread = 0; thread < 2; thread++) {
        const double ratio = ratio_at(w, fans, particle, thread);
        const uint32_t first = best_edge(w, fans, particle, thread, (vec3){0, 0, 0});
        if (ratio <= worst.ratio || first == NO_EDGE)
            continue;
        const uint32_t second =
            on_border ? NO_EDGE
                      : best_edge(w, fans, particle, thread, direction_of(w, first, particle));
        if (on_border || second != NO_EDGE)
            worst = (tear_site){particle, {first, second}, ratio, worst.is_tip};
    }
    return worst;
}

// Tips come before the rest.
static int worst_first(const void *left, const void *right)
{
    const tear_site *a = left, *b = right;
    if (a->is_tip != b->is_tip)
        return a->is_tip ? -1 : 1;
    if (a->ratio != b->ratio)
        return a->ratio < b->ratio ? 1 : -1;
    return (a->particle > b->particle) - (a->particle < b->particle);
}

// Marks the site's particles and their neighbours. False if one of the former was marked already.
static bool claim(const model *m, const vertex_faces *fans, const tear_site *s, bool *claimed)
{
    uint32_t ends[3];
    const int count = site_particles(m, s, ends);
    for (int k = 0; k < count; k++)
        if (claimed[ends[k]])
            return false;
    for (int k = 0; k < count; k++)
        for (uint32_t n = 3 * fans->first[ends[k]]; n < 3 * fans->first[ends[k] + 1]; n++)
            claimed[m->faces[3 * fans->faces[n / 3] + n % 3]] = true;
    return true;
}

bool tear_sites_find(site_list *sites, const world *w, const vertex_faces *fans,
                     const bool *is_held)
{
    const model *m = &w->model;
    pool scratch = {0};
    bool *is_overloaded = POOL_NEW(&scratch, bool, m->particle_count);
    bool *claimed = POOL_NEW(&scratch, bool, m->particle_count);
    bool *has_site = POOL_NEW(&scratch, bool, m->piece_count);
    bool ok = !scratch.failed;
    for (uint32_t face = 0; ok && face < m->face_count; face++)
        if (face_is_overloaded(&w->forces, &w->state, face))
            for (uint32_t k = 0; k < 3; k++)
                is_overloaded[m->faces[3 * face + k]] = true;
    for (uint32_t i = 0; ok && i < m->particle_count; i++) {
        const tear_site own =
            is_overloaded[i] && !is_held[i] ? site_at(w, fans, i) : (tear_site){0};
        ok = own.ratio <= 1 || LIST_PUSH(sites, own);
    }
    if (sites->count > 0)
        qsort(sites->items, sites->count, sizeof *sites->items, worst_first);
    size_t kept = 0;
    for (size_t n = 0; ok && n < sites->count; n++) {
        const tear_site own = sites->items[n];
        bool *in_piece = &has_site[m->particle_piece[own.particle]];
        if ((own.is_tip || !*in_piece) && claim(m, fans, &own, claimed))
            sites->items[kept++] = own;
        *in_piece = true;
    }
    sites->count = kept;
    pool_free(&scratch);
    return ok;
}
