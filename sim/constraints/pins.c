#include "sim/constraints/pins.h"

#include "sim/constraints/attachment.h"
#include "solver/pass.h"

#include <string.h>

static pose pose_of(const trial *t, const pin *p, instant when)
{
    const pose own = motion_pose(&p->motion, p->offset, when);
    if (!p->attached)
        return own;
    const pose carried = collider_pose(t->state, t->scene, p->collider, when);
    return pose_then(&carried, &own);
}

static vec3 anchor_of(const trial *t, const pin *p, uint32_t k, instant when)
{
    return p->attached ? attachment_anchor(p, &t->state->colliders.items[p->collider].mesh, k,
                                           when.progress)
                       : p->anchors[k];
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
}

// A later pin takes a particle from an earlier one.
static bool set_target(pin_work *work, pin_target target)
{
    const trial *t = work->trial;
    uint32_t *place = &t->state->pin_index[target.particle];
    if (*place >= work->listed_targets.count ||
        work->listed_targets.items[*place].particle != target.particle) {
        *place = (uint32_t)work->listed_targets.count;
        if (!LIST_PUSH(&work->listed_targets, target))
            return false;
    }
    work->listed_targets.items[*place] = target;
    t->pinned[target.particle] = target.stiffness == 0;
    work->has_springs |= target.stiffness > 0;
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
                                         anchor_of(t, p, k, t->from), anchor_of(t, p, k, t->to)}))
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
            targets[places[mid.ends.a]].pin != targets[places[mid.ends.b]].pin)
            continue;
        places[mid.particle] = places[mid.ends.a];
        t->pinned[mid.particle] = true;
        if (!LIST_PUSH(&work->listed_midpoints, mid))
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
    work->has_springs = false;
    if (!list_targets(work) || !list_midpoints(work))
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
