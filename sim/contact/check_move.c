// CCD of a move that is no step: one that a merge or a weld makes between frames.
#include "sim/contact/contact.h"
#include "sim/model/placing.h"

// Such a move may bring a pair this far into its gap, or this much nearer than it is.
#define MIN_GAP_KEPT 0.6
#define MIN_DISTANCE_KEPT 0.9

typedef struct job {
    const trial *t;
    const broad_phase *detection;
    const uint32_t *joint;
    bool *moving, *refused;
    bool any;
} job;

static bool is_moving(const job *j, uint32_t i)
{
    return i != NO_PARTICLE && j->moving[i];
}

static void check_pair(job *j, const swept_pair *c)
{
    bool moving = false;
    for (int k = 0; k < 4; k++)
        moving |= is_moving(j, c->particles[k]);
    const bool to_be_joined =
        j->joint && c->collider == NO_COLLIDER && pair_shares_label(c, j->joint);
    contact_point found;
    if (!moving || to_be_joined || !narrow_phase(&j->detection->meshes, c, false, &found))
        return;
    const double least =
        min_d(MIN_GAP_KEPT * found.gap, MIN_DISTANCE_KEPT * start_distance(&found));
    for (int k = 0; k < 4 && (found.ccd != CCD_MISS || found.end < least); k++) {
        if (is_moving(j, c->particles[k])) {
            __atomic_store_n(&j->refused[c->particles[k]], true, __ATOMIC_RELAXED);
            __atomic_store_n(&j->any, true, __ATOMIC_RELAXED);
        }
    }
}

static void check_patches(void *context, uint32_t group)
{
    job *j = context;
    const span patches = patch_group(j->detection, group);
    for (uint32_t k = patches.first; k < patches.end; k++) {
        const pair_list *list = &j->detection->states[k].pairs;
        for (size_t n = 0; n < list->count; n++) {
            swept_pair pair;
            pair_sweep(&j->detection->meshes, j->t->x, j->t->next_x, &list->items[n], &pair);
            check_pair(j, &pair);
        }
    }
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is written through the job
bool contact_check_move(contact *c, const trial *t, const uint32_t *joint, bool *refused)
{
    if (!c->possible)
        return true;
    job j = {t, &c->detection, joint, c->moved, refused, false}; // no step is using `moved`
    for (uint32_t i = 0; i < t->model->particle_count; i++)
        j.moving[i] = !vec3_equal(t->x[i], t->next_x[i]);
    trial_place_colliders(t, t->to, t->to);
    const query q = {.from = t->x, .to = t->next_x, .moved = j.moving, .all_shifted = true};
    c->out_of_memory |= !broad_phase_run(&c->detection, &q, t->threads);
    team_for(t->threads, patch_groups(&c->detection), check_patches, &j);
    return !j.any;
}
