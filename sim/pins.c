#include "sim/pins.h"

#include <string.h>

void pins_prescribe(trial *t)
{
    // A particle that is not where its pin is, as when the first key is not zero, gets there by the
    // end of the frame. A jump would be as violent in the shortest step as in the longest.
    const double catch_up = (t->to.progress - t->from.progress) / (1 - t->from.progress);
    memset(t->pinned, 0, t->model->particle_count * sizeof *t->pinned);
    for (size_t index = 0; index < t->scene->pins.count; index++) {
        const pin *p = &t->scene->pins.items[index];
        if (!pin_holds(p, t->from.time)) {
            continue;
        }
        const pose from = motion_pose(&p->motion, t->from);
        const pose to = motion_pose(&p->motion, t->to);
        for (uint32_t k = 0; k < p->count; k++) {
            const uint32_t i = t->model->cloths[p->cloth].particle_of[p->particles[k]];
            const vec3 start = pose_apply(&from, p->anchors[k]);
            const vec3 move = vec3_mad(vec3_sub(pose_apply(&to, p->anchors[k]), start), catch_up,
                                       vec3_sub(start, t->x[i]));
            t->holder[i] = (uint32_t)index + 1;
            t->pinned[i] = p->stiffness == 0;
            t->next_v[i] = vec3_scale(1 / t->h, move);
        }
    }
}

void pins_add_springs(const trial *t)
{
    for (size_t index = 0; index < t->scene->pins.count; index++) {
        const pin *p = &t->scene->pins.items[index];
        if (p->stiffness == 0 || !pin_holds(p, t->from.time)) {
            continue;
        }
        const pose moved = motion_pose(&p->motion, t->to);
        for (uint32_t k = 0; k < p->count; k++) {
            const uint32_t i = t->model->cloths[p->cloth].particle_of[p->particles[k]];
            if (t->holder[i] != index + 1) {
                continue;
            }
            const vec3 stretch = vec3_sub(pose_apply(&moved, p->anchors[k]), t->next_x[i]);
            const symmetric unit = symmetric_identity(1);
            row_add_force(t, i, vec3_scale(p->stiffness, stretch));
            row_add_stiffness(t, i, p->stiffness, &unit);
        }
    }
}
