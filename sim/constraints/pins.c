#include "sim/constraints/pins.h"

#include "sim/constraints/attachment.h"
#include "solver/pass.h"

#include <string.h>

static pose pose_of(const trial *t, const pin *p, instant when)
{
    const pose own = motion_pose(&p->motion, &p->steering, when);
    if (!p->attached)
        return own;
    const pose carried = collider_pose(t->state, t->scene, p->collider, when);
    return pose_then(&carried, &own);
}

static vec3 anchor_of(const trial *t, const pin *p, uint32_t k, instant when)
{
    if (p->next_anchors)
        return vec3_lerp(p->anchors[k], p->next_anchors[k], when.progress);
    return p->attached ? attachment_anchor(p, &t->state->colliders.items[p->collider].mesh, k,
                                           when.progress)
                       : p->anchors[k];
}

// An attached pin has none of its own, and takes its collider's.
vec3 pin_pivot(const trial *t, const pin *p, const pose *now)
{
    if (!p->attached)
        return pose_apply(now, p->motion.pivot);
    const collider *c = &t->scene->colliders.items[p->collider];
    return pose_apply(now, pose_undo(&c->placed, c->motion.pivot));
}

void pins_free(pin_work *work)
{
    LIST_FREE(&work->listed_poses);
    LIST_FREE(&work->listed_targets);
    LIST_FREE(&work->listed_midpoints);
}

void pins_mirror(pin_work *work, mirror *m)
{
    work->poses = NULL;
    work->targets = NULL;
    work->midpoints = NULL;
    memset(work->copies, 0, sizeof work->copies);
    mirror_add(m, work, sizeof *work, MIRROR_WATCHED);
    MIRROR_LINKS(m, &work->trial, &work->poses, &work->targets, &work->midpoints);
    MIRROR(m, work->overshot, 1, MIRROR_BLANK);
}

// NULL if it has none.
static pin_target *target_of(const pin_work *work, uint32_t particle)
{
    const uint32_t place = work->trial->state->pin_index[particle];
    pin_target *all = work->listed_targets.items;
    return place < work->listed_targets.count && all[place].particle == particle ? &all[place]
                                                                                 : NULL;
}

// A later pin takes a particle from an earlier one, unless it has no weight there.
static bool set_target(pin_work *work, pin_target target)
{
    const trial *t = work->trial;
    pin_target *earlier = target_of(work, target.particle);
    if (earlier && target.weight == 0)
        return true;
    if (earlier) {
        *earlier = target;
    } else {
        t->state->pin_index[target.particle] = (uint32_t)work->listed_targets.count;
        if (!LIST_PUSH(&work->listed_targets, target))
            return false;
    }
    t->pinned[target.particle] = target.stiffness == 0 && target.weight == 1;
    work->has_springs |= !t->pinned[target.particle];
    work->has_limits |= !t->pinned[target.particle] && target.max_distance > 0;
    return true;
}

static bool list_targets(pin_work *work)
{
    const trial *t = work->trial;
    if (!LIST_RESIZE(&work->listed_poses, t->state->pins.count))
        return false;
    for (uint32_t index = 0; index < t->state->pins.count; index++) {
        const pin *p = &t->state->pins.items[index];
        work->listed_poses.items[index] = (pin_poses){0};
        if (!pin_holds(p, t->from.time))
            continue;
        work->listed_poses.items[index] = (pin_poses){pose_of(t, p, t->from), pose_of(t, p, t->to)};
        for (uint32_t k = 0; k < p->count; k++)
            if (!set_target(work,
                            (pin_target){pin_particle(t->model, p, k), index, p->stiffness,
                                         p->max_distance, pin_weight(p, k),
                                         anchor_of(t, p, k, t->from), anchor_of(t, p, k, t->to)}))
                return false;
    }
    return true;
}

// Weights spread to what detail adds between them, so that they hold the same mass as before.
static bool spread_weights(pin_work *work)
{
    const trial *t = work->trial;
    for (uint32_t n = 0; work->has_springs && n < t->model->midpoint_count; n++) {
        const midpoint mid = t->model->midpoints[n];
        const pin_target *a = target_of(work, mid.ends.a), *b = target_of(work, mid.ends.b);
        if (a && b && a->pin == b->pin && t->state->pins.items[a->pin].weights &&
            !target_of(work, mid.particle) &&
            !set_target(work,
                        (pin_target){mid.particle, a->pin, 0, a->max_distance,
                                     (a->weight + b->weight) / 2, vec3_lerp(a->from, b->from, 0.5),
                                     vec3_lerp(a->to, b->to, 0.5)}))
            return false;
    }
    return true;
}

static bool list_midpoints(pin_work *work)
{
    const trial *t = work->trial;
    const pin_target *targets = work->listed_targets.items;
    uint32_t *places = t->state->pin_index;
    for (uint32_t n = 0; n < t->model->midpoint_count; n++) {
        const midpoint mid = t->model->midpoints[n];
        if (t->pinned[mid.particle] || !t->pinned[mid.ends.a] || !t->pinned[mid.ends.b] ||
            mid.ends.a == mid.ends.b ||
            targets[places[mid.ends.a]].pin != targets[places[mid.ends.b]].pin)
            continue;
        places[mid.particle] = places[mid.ends.a];
        t->pinned[mid.particle] = true;
        if (!LIST_PUSH(&work->listed_midpoints,
                       ((pinned_midpoint){mid, targets[places[mid.particle]].pin})))
            return false;
    }
    return true;
}

bool pins_prescribe(pin_work *work)
{
    const trial *t = work->trial;
    mirror *m = t->system->mirror;
    memset(t->pinned, 0, t->model->particle_count * sizeof *t->pinned);
    work->listed_targets.count = work->listed_midpoints.count = 0;
    work->has_springs = work->has_limits = false;
    if (!list_targets(work) || !spread_weights(work) || !list_midpoints(work))
        return false;
    MIRROR_UPDATE(m, t->pinned, t->model->particle_count);
    work->targets = MIRROR_SHARE(m, &work->copies[0], &work->listed_targets);
    work->midpoints = MIRROR_SHARE(m, &work->copies[1], &work->listed_midpoints);
    work->poses = MIRROR_SHARE(m, &work->copies[2], &work->listed_poses);
    work->target_count = (uint32_t)work->listed_targets.count;
    work->midpoint_count = (uint32_t)work->listed_midpoints.count;
    RUN_PASS(t->system, prescribe_pins, groups_of(CHUNK, work->target_count), work);
    RUN_PASS(t->system, prescribe_midpoints, work->midpoint_count > 0, work);
    return true;
}

void pins_add_springs(const pin_work *work)
{
    if (work->has_springs)
        RUN_PASS(work->trial->system, add_pin_springs, groups_of(CHUNK, work->target_count), work);
}

bool pins_overshoot(pin_work *work)
{
    const linear_system *s = work->trial->system;
    if (!work->has_limits)
        return false;
    *work->overshot = 0;
    MIRROR_SEND(s->mirror, work->overshot, 1);
    RUN_PASS(s, find_overshoot, groups_of(CHUNK, work->target_count), work);
    FETCH_NOW(s, work->overshot, 1);
    return *work->overshot;
}
