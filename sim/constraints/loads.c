#include "sim/constraints/loads.h"

#include "sim/contact/contact.h"
#include "solver/pass.h"

#include <string.h>

void loads_free(load_work *l)
{
    LIST_FREE(&l->own_step);
    LIST_FREE(&l->frame);
}

void loads_mirror(load_work *l, mirror *m)
{
    l->step.items = NULL;
    l->step.capacity = 0;
    l->run = NULL;
    mirror_add(m, l, sizeof *l, MIRROR_WATCHED);
    MIRROR_LINKS(m, &l->pins, &l->forces, &l->filter, &l->step.items, &l->run);
}

static bool clear_step(load_work *l, size_t count)
{
    const trial *t = l->pins->trial;
    mirror *m = t->system->mirror;
    if (m)
        MIRROR_RESERVE(m, &l->step, count, MIRROR_BLANK);
    else
        l->step.items = LIST_RESIZE(&l->own_step, count) ? l->own_step.items : NULL;
    if (!l->step.items)
        return false;
    memset(l->step.items, 0, count * sizeof *l->step.items);
    MIRROR_SEND(m, l->step.items, count);
    l->mass = 0;
    for (uint32_t k = 0; k < t->model->piece_count; k++)
        l->mass += t->model->pieces[k].mass;
    return true;
}

static size_t count_loads(const load_work *l)
{
    return l->pins->trial->collider_count + l->pins->trial->state->pins.count;
}

bool loads_sum_solve(load_work *l, const contact *c)
{
    const linear_system *s = l->pins->trial->system;
    const size_t count = count_loads(l);
    if (count == 0 || !clear_step(l, count))
        return count == 0;
    if (l->filter)
        RUN_PASS(s, add_filter_loads, s->chunks, l);
    for (uint32_t k = 0; contact_penalty_run(c, k, &l->run, &l->run_count); k++)
        RUN_PASS(s, add_penalty_loads, groups_of(CHUNK, l->run_count), l);
    RUN_PASS(s, add_pin_loads, groups_of(CHUNK, l->pins->target_count + l->pins->midpoint_count),
             l);
    FETCH_NOW(s, l->step.items, count);
    return true;
}

// At the end of the step.
static vec3 pivot_of(const load_work *l, size_t index)
{
    const trial *t = l->pins->trial;
    if (index < t->collider_count) {
        const motion *m = &t->scene->colliders.items[index].motion;
        const pose now = motion_pose(m, &t->state->colliders.items[index].steering, t->to);
        return pose_apply(&now, m->pivot);
    }
    index -= t->collider_count;
    return pin_pivot(t, &t->state->pins.items[index], &l->pins->listed_poses.items[index].to);
}

// `moment` is about the origin.
static void add_to_frame(load_work *l, size_t index, vec3 impulse, vec3 moment)
{
    const double fps = l->pins->trial->scene->settings.fps;
    wrench *own = &l->frame.items[index];
    own->force = vec3_mad(own->force, fps, impulse);
    own->torque =
        vec3_mad(own->torque, fps, vec3_sub(moment, vec3_cross(pivot_of(l, index), impulse)));
}

static void add_collision_impulses(load_work *l, const half_space_list *all)
{
    const trial *t = l->pins->trial;
    for (const half_space *b = all->items; b != all->items + all->count; b++) {
        const contact_point *c = &b->pair;
        for (int k = 0; k < 4 && c->on.collider != NO_COLLIDER; k++) {
            if (c->particles[k] == NO_PARTICLE || t->pinned[c->particles[k]])
                continue;
            const vec3 impulse = vec3_scale(-b->impulse * c->weight[k], c->normal);
            add_to_frame(l, c->on.collider, impulse,
                         vec3_cross(t->next_x[c->particles[k]], impulse));
        }
    }
}

static vec3 sum_of(const fixed_sum sums[3], double unit)
{
    return vec3_scale(unit,
                      (vec3){fixed_value(sums[0]), fixed_value(sums[1]), fixed_value(sums[2])});
}

bool loads_add_step(load_work *l, const contact *c)
{
    const size_t count = count_loads(l);
    while (l->frame.count < count)
        if (!LIST_PUSH(&l->frame, (wrench){0}))
            return false;
    for (size_t k = 0; k < count; k++)
        add_to_frame(l, k, sum_of(l->step.items[k].linear, l->mass),
                     sum_of(l->step.items[k].angular, l->mass * LOAD_ARM));
    add_collision_impulses(l, &c->half_spaces);
    return true;
}
