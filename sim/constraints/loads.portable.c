#include "sim/constraints/loads.h"

#define MAX_LOAD_TERM 1e6 // m/s

HELPER void add_impulse(const load_work *l, uint32_t index, vec3 place, vec3 impulse)
{
    const vec3 linear = vec3_scale(1 / l->mass, impulse);
    const vec3 angular = vec3_scale(1.0 / LOAD_ARM, vec3_cross(place, linear));
    for (int axis = 0; axis < 3; axis++) {
        fixed_add_within(&l->step.items[index].linear[axis], vec3_axis(linear, axis),
                         MAX_LOAD_TERM);
        fixed_add_within(&l->step.items[index].angular[axis], vec3_axis(angular, axis),
                         MAX_LOAD_TERM);
    }
}

PASS(add_filter_loads)
{
    const load_work *l = CONTEXT(load_work);
    const trial *t = l->pins->trial;
    FOR_EACH (i, chunk_particles(t->model, GROUP)) {
        GLOBAL const filter_contact *s = &t->state->next_filter_contacts[i];
        if (s->mode != FILTER_FREE)
            add_impulse(l, s->collider, t->next_x[i],
                        vec3_scale(-1, filter_applied_impulse(l->filter, i)));
    }
}

PASS(add_penalty_loads)
{
    const load_work *l = CONTEXT(load_work);
    const trial *t = l->pins->trial;
    FOR_EACH (n, span_of(GROUP, CHUNK, l->run_count)) {
        const penalty s = l->run[n];
        const vec3 force = penalty_applied(t, &s);
        for (int k = 0; k < 4 && s.on.collider != NO_COLLIDER; k++)
            if (s.term.particles[k] != NO_PARTICLE)
                add_impulse(l, s.on.collider, t->next_x[s.term.particles[k]],
                            vec3_scale(-t->h * s.term.weight[k], force));
    }
}

// A pinned particle carries no acceleration on, so the integrator gives it too much inertia.
HELPER vec3 pinned_impulse(const load_work *l, uint32_t i)
{
    const trial *t = l->pins->trial;
    const double excess =
        real_get(l->forces->mass, t->model->rows[i]) - t->model->mass[i] * t->h / t->interval;
    return vec3_mad(trial_get(t, t->system->residual, i), excess, vec3_sub(t->next_v[i], t->v[i]));
}

// By the targets, and then the midpoints.
PASS(add_pin_loads)
{
    const load_work *l = CONTEXT(load_work);
    const pin_work *pins = l->pins;
    const trial *t = pins->trial;
    FOR_EACH (n, span_of(GROUP, CHUNK, pins->target_count + pins->midpoint_count)) {
        const bool is_target = n < pins->target_count;
        const uint32_t k = is_target ? n : n - pins->target_count;
        const uint32_t i = is_target ? pins->targets[k].particle : pins->midpoints[k].at.particle;
        const uint32_t index = is_target ? pins->targets[k].pin : pins->midpoints[k].pin;
        add_impulse(l, t->collider_count + index, t->next_x[i],
                    t->pinned[i] ? pinned_impulse(l, i)
                                 : vec3_scale(-t->h, pin_spring_of(pins, k).force));
    }
}
