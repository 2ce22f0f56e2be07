#include "sim/pins.h"

#include <string.h>

void pins_prescribe(trial *t)
{
    memset(t->pinned, 0, t->model->particle_count * sizeof *t->pinned);
    for (size_t index = 0; index < t->scene->pins.count; index++) {
        const pin *p = &t->scene->pins.items[index];
        if (!pin_holds(p, t->from.time)) {
            continue;
        }
        const pose moved = motion_pose(&p->motion, t->to);
        for (uint32_t k = 0; k < p->count; k++) {
            const uint32_t i = t->model->cloths[p->cloth].particle_of[p->particles[k]];
            t->pinned[i] = p->stiffness == 0;
            t->next_v[i] =
                t->pinned[i]
                    ? vec3_scale(1 / t->h, vec3_sub(pose_apply(&moved, p->anchors[k]), t->x[i]))
                    : t->v[i];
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
            const vec3 stretch = vec3_sub(pose_apply(&moved, p->anchors[k]), t->next_x[i]);
            const symmetric unit = symmetric_identity(1);
            row_add_force(t, i, vec3_scale(p->stiffness, stretch));
            row_add_stiffness(t, i, p->stiffness, &unit);
        }
    }
}
