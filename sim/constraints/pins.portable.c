#include "sim/constraints/pins.h"

HELPER pin_target target_in_scene(const pin_work *work, uint32_t n)
{
    pin_target p = work->targets[n];
    p.from = pose_apply(&work->poses[p.pin].from, p.from);
    p.to = pose_apply(&work->poses[p.pin].to, p.to);
    return p;
}

// A particle that is not where its pin is, as when the first key is not zero, gets there by the end
// of the frame. A jump would be as violent in the shortest step as in the longest.
PASS(prescribe_pins)
{
    const pin_work *work = CONTEXT(pin_work);
    const trial *t = work->trial;
    const double catch_up = (t->to.progress - t->from.progress) / (1 - t->from.progress);
    FOR_EACH (n, span_of(GROUP, CHUNK, work->target_count)) {
        const pin_target p = target_in_scene(work, n);
        const vec3 move =
            vec3_mad(vec3_sub(p.to, p.from), catch_up, vec3_sub(p.from, t->x[p.particle]));
        t->next_v[p.particle] = vec3_scale(1 / t->h, move);
    }
}

// Each comes after its ends.
PASS(prescribe_midpoints)
{
    const pin_work *work = CONTEXT(pin_work);
    GLOBAL vec3 *v = work->trial->next_v;
    for (uint32_t n = 0; GROUP == 0 && THREAD == 0 && n < work->midpoint_count; n++) {
        const midpoint mid = work->midpoints[n];
        v[mid.particle] = vec3_lerp(v[mid.ends.a], v[mid.ends.b], 0.5);
    }
}

// f = k (anchor - x) + k damping (its velocity - v), with the damping of the cloth.
PASS(add_pin_springs)
{
    const pin_work *work = CONTEXT(pin_work);
    const trial *t = work->trial;
    FOR_EACH (n, span_of(GROUP, CHUNK, work->target_count)) {
        const pin_target p = target_in_scene(work, n);
        const uint32_t i = p.particle;
        if (t->pinned[i])
            continue;
        const vec3 stretch = vec3_sub(p.to, t->next_x[i]);
        const vec3 growth = vec3_sub(stretch, vec3_sub(p.from, t->x[i]));
        const double damping = particle_material(t->model, i)->damping / t->h;
        trial_add_force(t, i, vec3_scale(p.stiffness, vec3_mad(stretch, damping, growth)));
        trial_add_stiffness(t, i, p.stiffness, sym3_identity(1 + damping));
    }
}
