#include "sim/remesh/merges.h"

#include "sim/forces/membrane.h"

#include <string.h>

// The level that a merge leads to must have a size ratio of no more than this. A split comes at 1.
#define COARSEN_RATIO 0.8
// A particle goes once it has been unwanted this many times running.
enum { COARSEN_VOTES = 2 };

// J. A gain of energy that is smaller than this is rounding.
#define NO_ENERGY 1e-16

typedef struct merge {
    uint32_t particle;
    particle_pair ends;
    double gain; // J of stretch energy
} merge;

typedef struct merger {
    world *w;
    bool *stays;  // (particles)
    double *sums; // (particles)
    merge *merges;
    size_t count;
} merger;

static void keep_what_is_wanted(const merger *g, const float *size_ratio)
{
    const model *m = &g->w->model;
    for (uint32_t face = 0; face < m->face_count; face++) {
        const cloth *c = face_cloth(m, face);
        const uint32_t *corners = m->faces + (size_t)3 * face;
        const topology *t = &g->w->state.topologies.items[m->particle_cloth[corners[0]]];
        const uint32_t node = bisection_midpoint(&c->tree, m->origins[face]);
        const double coarser =
            is_half_level(m->origins[face]) ? size_ratio[face] : 2 * size_ratio[face];
        g->stays[corners[0]] |= m->origins[face].place == 1 || coarser > COARSEN_RATIO ||
                                face_is_torn(m, face) ||
                                (node != NO_NODE && node_map_get(&t->midpoints, node));
        g->stays[corners[1]] = g->stays[corners[2]] = true;
    }
    const state *s = &g->w->state;
    for (const pin *p = s->pins.items; p < s->pins.items + s->pins.count; p++)
        for (uint32_t k = 0; pin_needs_particles(p, world_time(g->w)) && k < p->count; k++)
            g->stays[pin_particle(m, p, k)] = true;
}

static void list_merges(merger *g)
{
    const model *m = &g->w->model;
    uint8_t *coarsen_votes = g->w->state.coarsen_votes;
    for (uint32_t i = 0; i < m->particle_count; i++) {
        coarsen_votes[i] =
            g->stays[i] ? 0 : (uint8_t)(coarsen_votes[i] + (coarsen_votes[i] < COARSEN_VOTES));
        g->stays[i] = coarsen_votes[i] < COARSEN_VOTES;
        if (!g->stays[i])
            g->merges[g->count++] = (merge){i, particle_ends(m, i), 0};
    }
}

// Drops the merges whose particles now stay, and aims next_x at the others' midpoints.
static void move_to_midpoints(merger *g)
{
    const trial *t = &g->w->trial;
    size_t kept = 0;
    memcpy(t->next_x, t->x, t->model->particle_count * sizeof *t->x);
    for (const merge *e = g->merges; e < g->merges + g->count; e++) {
        if (!g->stays[e->particle]) {
            t->next_x[e->particle] = vec3_lerp(t->x[e->ends.a], t->x[e->ends.b], 0.5);
            g->merges[kept++] = *e;
        }
    }
    g->count = kept;
}

// The mean of the two halves', which share the side between their first two corners or their first
// and last.
static double merged_slack(const trial *t, uint32_t half)
{
    const edge_table *table = &t->model->edges;
    const uint32_t edge = table->side_edge[3 * half + 2 - t->model->origins[half].place % 2];
    const uint32_t *sides = table->sides + table->edges[edge].first;
    return (t->state->stress[sides[0] / 3][3] + t->state->stress[sides[1] / 3][3]) / 2;
}

static void find_gains(const merger *g)
{
    const trial *t = &g->w->trial;
    for (uint32_t face = 0; face < t->model->face_count; face++) {
        const uint32_t newest = t->model->faces[(size_t)3 * face];
        if (!g->stays[newest]) {
            const double slack = t->state->stress[face][3];
            g->sums[newest] +=
                membrane_response(t->model, face, t->next_x, merged_slack(t, face)).energy -
                membrane_response(t->model, face, t->x, slack).energy;
        }
    }
    for (merge *e = g->merges; e < g->merges + g->count; e++)
        e->gain = g->sums[e->particle];
}

// Most merges lose stretch energy, as they average two strains. But a chord is shorter than its
// arc, so some gain it, and those go ahead only as far as the others pay for them.
static void keep_what_would_gain(merger *g)
{
    double energy_released = 0;
    move_to_midpoints(g);
    for (const merge *e = g->merges; e < g->merges + g->count; e++)
        energy_released -= min_d(e->gain, 0);
    for (const merge *e = g->merges; e < g->merges + g->count; e++) {
        if (e->gain > NO_ENERGY) {
            g->stays[e->particle] = e->gain > energy_released;
            energy_released -= g->stays[e->particle] ? 0 : e->gain;
        }
    }
    move_to_midpoints(g);
}

// Each end gains half of the particle's mass, and takes it up as in a collision without bounce.
// False if there is no memory.
static bool absorb(const merger *g)
{
    const model *m = &g->w->model;
    vec3 *v = g->w->state.v, *a = g->w->state.acceleration;
    double *mass = memcpy(g->sums, m->mass, m->particle_count * sizeof *mass);
    for (const merge *e = g->merges; e < g->merges + g->count; e++) {
        const uint32_t i = e->particle;
        for (int k = 0; k < 2; k++) {
            const uint32_t end = k == 0 ? e->ends.a : e->ends.b;
            mass[end] += mass[i] / 2;
            v[end] = vec3_lerp(v[end], v[i], mass[i] / 2 / mass[end]);
            a[end] = vec3_lerp(a[end], a[i], mass[i] / 2 / mass[end]);
        }
        topology *t = &g->w->state.topologies.items[m->particle_cloth[i]];
        if (!topology_set(t, m->particle_node[i], false))
            return false;
    }
    return true;
}

bool merge_particles(world *w, const float *size_ratio)
{
    pool scratch = {0};
    const uint32_t count = w->model.particle_count;
    merger g = {w, POOL_NEW(&scratch, bool, count), POOL_NEW(&scratch, double, count),
                POOL_NEW(&scratch, merge, count), 0};
    bool ok = !scratch.failed;
    if (ok) {
        keep_what_is_wanted(&g, size_ratio);
        list_merges(&g);
    }
    if (g.count > 0) {
        move_to_midpoints(&g);
        find_gains(&g);
        do {
            keep_what_would_gain(&g);
        } while (g.count > 0 && !contact_check_move(&w->contact, &w->trial, NULL, g.stays));
        ok = absorb(&g);
    }
    pool_free(&scratch);
    return ok;
}
