// Sums over the particles of each segment, from which the host judges the pieces.
#include "sim/contact/last_load.h"
#include "sim/forces/tension.h"
#include "sim/step/passes.h"

HELPER motion_sums motion_of(const trial *t, uint32_t slice)
{
    const state *now = t->state;
    motion_sums sums = {0};
    FOR_SPAN (i, slice_particles(t->model, slice)) {
        const double mass = t->model->mass[i], rough = now->roughness[i];
        const vec3 a = now->acceleration[i];
        sums.touches = sums.touches || (t->may_touch && last_load_is_any(&now->last_loads[i]));
        sums.is_pinned = sums.is_pinned || t->pinned[i];
        sums.acceleration += mass * vec3_dot(a, a);
        sums.roughness += mass * rough * rough;
        sums.kinetic += mass * vec3_dot(now->v[i], now->v[i]) / 2;
        sums.linear_momentum = vec3_mad(sums.linear_momentum, mass, now->v[i]);
        sums.force = vec3_mad(sums.force, mass, a);
    }
    return sums;
}

PASS(sum_motions)
{
    const step_sums *s = CONTEXT(step_sums);
    SUM_SEGMENT(s->trial->model, motion_sums, s->motions[GROUP], slice, motion_of(s->trial, slice),
                add_motion_sums)
}

HELPER energy_sums energy_of(const step_sums *s, uint32_t slice)
{
    const trial *t = s->trial;
    energy_sums sums = {0, 0};
    FOR_SPAN (i, slice_particles(t->model, slice)) {
        const vec3 v = state_velocity(t->state, i);
        sums.kinetic += t->model->mass[i] * vec3_dot(v, v) / 2;
        sums.potential -= t->model->mass[i] * vec3_dot(t->gravity, vec3_add(t->origin, t->x[i]));
        for (int axis = 0; s->velocities && axis < 3; axis++)
            s->velocities[i][axis] = (float)vec3_axis(v, axis);
    }
    return sums;
}

HELPER energy_sums add_energies(energy_sums a, energy_sums b)
{
    return (energy_sums){a.kinetic + b.kinetic, a.potential + b.potential};
}

PASS(sum_energies)
{
    const step_sums *s = CONTEXT(step_sums);
    SUM_SEGMENT(s->trial->model, energy_sums, s->energies[GROUP], slice, energy_of(s, slice),
                add_energies)
}

// Where the filter holds a particle, its residual is no error. The residual is at right angles to
// the solution, so the last velocity serves for u, and leaves out that product's rounding.
HELPER double error_work_of(const step_sums *s, uint32_t slice)
{
    const trial *t = s->trial;
    GLOBAL const piece_plan *p = &s->plans[t->system->slice_piece[slice]];
    double work = 0;
    FOR_SPAN (i, slice_particles(t->model, slice))
        if (p->settles && t->state->holds[i] != HOLD_FILTER)
            work -= vec3_dot(trial_get(t, t->system->residual, i), vec3_sub(t->v[i], p->velocity));
    return work;
}

HELPER double add_doubles(double a, double b)
{
    return a + b;
}

PASS(sum_error_work)
{
    const step_sums *s = CONTEXT(step_sums);
    SUM_SEGMENT(s->trial->model, double, s->error_work[GROUP], slice, error_work_of(s, slice),
                add_doubles)
}

HELPER double squared_speed_of(const step_sums *s, uint32_t slice)
{
    double most = 0;
    FOR_SPAN (i, slice_particles(s->trial->model, slice))
        most = max_d(most, vec3_dot(s->measured_velocities[i], s->measured_velocities[i]));
    return most;
}

PASS(find_speeds)
{
    const step_sums *s = CONTEXT(step_sums);
    SUM_SEGMENT(s->trial->model, double, s->speeds[GROUP], slice, squared_speed_of(s, slice), max_d)
}

PASS(find_overloads)
{
    const step_sums *s = CONTEXT(step_sums);
    if (THREAD == 0)
        s->overloads[GROUP] = 0;
    SYNC();
    FOR_EACH (face, span_of(GROUP, CHUNK, s->trial->model->face_count))
        if (face_is_overloaded(s->forces, s->trial->state, face))
            word_swap(&s->overloads[GROUP], 1U);
}
