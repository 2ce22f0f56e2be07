#include "sim/model/placing.h"

static collider_geometry *place(const trial *t, size_t index, instant from, instant to)
{
    collider_geometry *o = &t->colliders[index];
    o->from = collider_pose(t->state, t->scene, index, from);
    o->to = collider_pose(t->state, t->scene, index, to);
    o->progress[AT_START] = from.progress;
    o->progress[AT_END] = to.progress;
    const collider *c = &t->scene->colliders.items[index];
    o->friction = track_number(&c->friction_keys, to.time, c->friction);
    return o;
}

void trial_place_collider(const trial *t, size_t index, instant from, instant to)
{
    collider_refit(place(t, index, from, to), &t->state->colliders.items[index].mesh, t->threads);
}

void trial_place_colliders(const trial *t, instant from, instant to)
{
    for (size_t k = 0; k < t->collider_count; k++)
        trial_place_collider(t, k, from, to);
}

void trial_place_for_passes(const trial *t, instant from, instant to)
{
    if (!t->system->mirror)
        trial_place_colliders(t, from, to);
    for (size_t k = 0; t->system->mirror && k < t->collider_count; k++)
        collider_refit_mirror(place(t, k, from, to), &t->state->colliders.items[k].mesh,
                              t->system->mirror);
}
