#include "sim/remesh/seam_weld.h"

#include "sim/world/residence.h"

#include <string.h>

// Particles are joined across no more than this many thicknesses, or this share of their spacing.
#define JOINED_THICKNESSES 2
#define JOINED_SPACING 0.1

// The joints that are to be shut now. All arrays are by particle.
typedef struct welder {
    world *w;
    uint32_t *target; // the particle that it is to become, or else itself
    bool *held_back;
    double *weight;                // of all that become it
    vec3 *velocity, *acceleration; // of all that become it
} welder;

// Moves each joint's particles to their centre of mass in next_x, or to one that is pinned.
static void meet_halfway(const welder *j)
{
    const trial *t = &j->w->trial;
    const uint32_t count = t->model->particle_count;
    memset(j->weight, 0, count * sizeof *j->weight);
    memcpy(t->next_x, t->x, count * sizeof *t->x);
    memcpy(j->velocity, t->v, count * sizeof *t->v);
    memcpy(j->acceleration, t->state->acceleration, count * sizeof *t->v);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t at = j->target[i];
        const double weight = t->model->mass[i] * (t->pinned[i] ? 1e12 : 1);
        j->weight[at] += weight;
        t->next_x[at] = vec3_lerp(t->next_x[at], t->x[i], weight / j->weight[at]);
        j->velocity[at] = vec3_lerp(j->velocity[at], t->v[i], weight / j->weight[at]);
        j->acceleration[at] =
            vec3_lerp(j->acceleration[at], t->state->acceleration[i], weight / j->weight[at]);
    }
    for (uint32_t i = 0; i < count; i++) {
        t->next_x[i] = t->next_x[j->target[i]];
        j->velocity[i] = j->velocity[j->target[i]];
        j->acceleration[i] = j->acceleration[j->target[i]];
    }
}

// Until the gaps are due to be shut, a cloth is joined only if it can be all at once.
static void hold_back_the_distant(const welder *j, const cloth_range *range)
{
    const trial *t = &j->w->trial;
    const bool due = stitches_progress(t->scene, world_time(j->w)) == 1;
    bool any = false;
    for (uint32_t k = 0, i = range->first_particle; k < range->particle_count; k++, i++) {
        const double reach = max_d(JOINED_THICKNESSES * particle_material(t->model, i)->thickness,
                                   JOINED_SPACING * border_spacing(t->model, i));
        j->held_back[i] = vec3_distance(t->x[i], t->x[j->target[i]]) > reach;
        any |= j->held_back[i];
    }
    if (any && !due)
        memset(j->held_back + range->first_particle, true, range->particle_count);
}

// Gives up every joint in which a particle is held back. False if that leaves none.
static bool drop_held_back(const welder *j)
{
    const uint32_t count = j->w->model.particle_count;
    bool any = false;
    for (uint32_t i = 0; i < count; i++)
        j->held_back[j->target[i]] |= j->held_back[i];
    for (uint32_t i = 0; i < count; i++) {
        j->target[i] = j->held_back[j->target[i]] ? i : j->target[i];
        any |= j->target[i] != i;
    }
    return any;
}

// Panels that were given far apart are neighbours now, so the cloth's first joints renew its
// layout.
static void join_nodes(const welder *j, topology *t, const cloth_range *range)
{
    const cloth *c = range->cloth;
    const uint32_t before = t->count;
    bool joined_before = false;
    for (uint32_t node = 0; node < c->tree.given_count; node++) {
        const uint32_t i = range->particle_of[node];
        if (t->welded_to[node] != node) {
            joined_before = true;
        } else if (j->target[i] != i) {
            t->welded_to[node] = c->joint[node];
            t->count--;
        }
    }
    if (!joined_before && t->count < before)
        for (uint32_t node = 0; node < c->tree.given_count; node++)
            t->layout[node] = j->w->state.x[range->particle_of[node]];
}

static bool find_joints(const welder *j)
{
    const model *m = &j->w->model;
    for (uint32_t i = 0; i < m->particle_count; i++)
        j->target[i] = particle_joint(m, i);
    for (uint32_t k = 0; k < m->cloth_count; k++)
        hold_back_the_distant(j, &m->cloths[k]);
    while (drop_held_back(j)) {
        meet_halfway(j);
        if (contact_check_move(&j->w->contact, &j->w->trial, j->target, j->held_back))
            return true;
    }
    return false;
}

static bool has_open_joints(const model *m)
{
    for (const cloth_range *range = m->cloths; range < m->cloths + m->cloth_count; range++) {
        for (uint32_t k = 0; k < range->cloth->stitch_count; k++) {
            const uint32_t node = range->cloth->stitches[k].ends[0];
            const uint32_t other = range->cloth->stitches[k].ends[1];
            if (range->cloth->joint[node] == range->cloth->joint[other] &&
                range->particle_of[node] != range->particle_of[other])
                return true;
        }
    }
    return false;
}

tela_status seams_weld(world *w)
{
    if (!has_open_joints(&w->model))
        return TELA_OK;
    TRY(residence_fetch(w));
    pool scratch = {0};
    const uint32_t count = w->model.particle_count;
    const welder j = {w,
                      POOL_NEW(&scratch, uint32_t, count),
                      POOL_NEW(&scratch, bool, count),
                      POOL_NEW(&scratch, double, count),
                      POOL_NEW(&scratch, vec3, count),
                      POOL_NEW(&scratch, vec3, count)};
    tela_status status = scratch.failed ? world_out_of_memory(w) : TELA_OK;
    if (status == TELA_OK && find_joints(&j)) {
        memcpy(w->state.x, w->trial.next_x, count * sizeof(vec3));
        memcpy(w->state.v, j.velocity, count * sizeof(vec3));
        memcpy(w->state.acceleration, j.acceleration, count * sizeof(vec3));
        for (uint32_t k = 0; k < w->model.cloth_count; k++)
            join_nodes(&j, &w->state.topologies.items[k], &w->model.cloths[k]);
        status = world_rebuild(w);
    }
    pool_free(&scratch);
    return status;
}

const bool *seams_find_open(const cloth *c, const topology *t, pool *memory)
{
    bool *open = POOL_NEW(memory, bool, c->tree.given_count);
    for (uint32_t node = 0; open && node < c->tree.given_count; node++)
        open[c->joint[node]] |= t->welded_to[node] != c->joint[node];
    return open;
}
