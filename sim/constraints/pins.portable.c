#include "sim/constraints/pins.h"

// 1 / s^2: a weight w is a spring of this times w / (1 - w) times the particle's mass.
#define HALF_WEIGHT_STIFFNESS 981
// A pin's greatest distance is kept by a thread that is this many times as stiff as the cloth.
#define LIMIT_STIFFNESS 4

// A solve may leave it this share too long.
#define LIMIT_TOLERANCE 0.01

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
        const midpoint mid = work->midpoints[n].at;
        v[mid.particle] = vec3_lerp(v[mid.ends.a], v[mid.ends.b], 0.5);
    }
}

// f = k (anchor - x) + k damping (its velocity - v), with the damping of the cloth.
PORTABLE tether pin_spring_of(const pin_work *work, uint32_t n)
{
    const trial *t = work->trial;
    const pin_target p = target_in_scene(work, n);
    const uint32_t i = p.particle;
    const vec3 stretch = vec3_sub(p.to, t->next_x[i]);
    const vec3 growth = vec3_sub(stretch, vec3_sub(p.from, t->x[i]));
    GLOBAL const tela_material *m = particle_material(t->model, i);
    const double damping = m->damping / t->h;
    const double k = p.stiffness > 0 ? p.stiffness
                                     : HALF_WEIGHT_STIFFNESS * t->model->mass[i] * p.weight /
                                           max_d(1 - p.weight, 1e-6);
    tether all = {0};
    if (p.max_distance > 0)
        all = tether_at(vec3_scale(-1, stretch), p.max_distance, LIMIT_STIFFNESS * m->stretch[0],
                        m->thickness);
    all.force = vec3_mad(all.force, k, vec3_mad(stretch, damping, growth));
    all.stiffness = sym3_add(all.stiffness, sym3_identity(k * (1 + damping)));
    return all;
}

PASS(add_pin_springs)
{
    const pin_work *work = CONTEXT(pin_work);
    const trial *t = work->trial;
    FOR_EACH (n, span_of(GROUP, CHUNK, work->target_count)) {
        GLOBAL const pin_target *p = &work->targets[n];
        if (t->pinned[p->particle] || (p->stiffness == 0 && p->weight == 0 && p->max_distance == 0))
            continue;
        const tether spring = pin_spring_of(work, n);
        trial_add_force(t, p->particle, spring.force);
        trial_add_stiffness(t, p->particle, 1, spring.stiffness);
    }
}

PASS(find_overshoot)
{
    const pin_work *work = CONTEXT(pin_work);
    const trial *t = work->trial;
    FOR_EACH (n, span_of(GROUP, CHUNK, work->target_count)) {
        const pin_target p = target_in_scene(work, n);
        const vec3 now = vec3_sub(t->next_x[p.particle], p.to);
        const vec3 guess = vec3_mad(now, -t->h, trial_get(t, t->system->solution, p.particle));
        const double along = vec3_dot(now, vec3_unit(guess)); // as far as the matrix could tell
        const double seen =
            vec3_length(guess) > p.max_distance ? max_d(along, p.max_distance) : p.max_distance;
        if (p.max_distance > 0 && vec3_length(now) > (1 + LIMIT_TOLERANCE) * seen)
            word_swap(work->overshot, 1U);
    }
}
