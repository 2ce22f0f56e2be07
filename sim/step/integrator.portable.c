// The integrator, particle by particle.
#include "sim/step/passes.h"

// Changes of acceleration up to this size count as smooth, m/s^2.
#define FREE_ACCELERATION 20
// The acceleration that is carried on may exceed that by this many times the last one. One that
// lasts is thus reached within a few steps, however great, and an impact's never.
#define GROWTH 1.2

// The share of the correction theta (a - a0) that a particle takes. The first guess cannot show an
// impact, so the last step's change of acceleration counts as well.
HELPER double limiter(vec3 correction, double roughness, vec3 a0)
{
    const double squared = max_d(vec3_dot(correction, correction), roughness * roughness);
    if (squared <= FREE_ACCELERATION * FREE_ACCELERATION)
        return 1;
    return min_d((FREE_ACCELERATION + vec3_length(a0) / 2) / sqrt(squared), 1);
}

PORTABLE vec3 limited_acceleration(vec3 a, vec3 a0)
{
    const double squared = vec3_dot(a, a);
    if (squared <= FREE_ACCELERATION * FREE_ACCELERATION)
        return a;
    const double size = sqrt(squared);
    return vec3_scale(
        min_d((FREE_ACCELERATION + GROWTH * max_d(vec3_dot(a0, a), 0) / size) / size, 1), a);
}

INLINE GLOBAL const piece_plan *plan_of(const step_sums *s, uint32_t i)
{
    return &s->plans[s->trial->model->particle_piece[i]];
}

PASS(guess_rows)
{
    const step_sums *s = CONTEXT(step_sums);
    const trial *t = s->trial;
    FOR_EACH (i, chunk_particles(t->model, GROUP)) {
        GLOBAL const piece_plan *p = plan_of(s, i);
        if (!t->pinned[i])
            t->next_v[i] = vec3_mad(
                vec3_mad(vec3_add(t->v[i], p->fall), p->braking, vec3_sub(p->velocity, t->v[i])),
                p->ahead, t->state->acceleration[i]);
        t->next_x[i] = vec3_mad(t->x[i], t->h, t->next_v[i]);
    }
}

// Hands the guess to the forces.
INLINE void copy_particle(const step_sums *s, uint32_t i)
{
    const trial *t = s->trial;
    const size_t row = t->model->rows[i];
    const reals velocities = s->forces->velocities;
    s->forces->points[row].position = t->next_x[i];
    real_set(velocities, 4 * row, t->next_v[i].x);
    real_set(velocities, 4 * row + 1, t->next_v[i].y);
    real_set(velocities, 4 * row + 2, t->next_v[i].z);
    real_set(velocities, 4 * row + 3, t->pinned[i]);
}

PASS(copy_guess)
{
    const step_sums *s = CONTEXT(step_sums);
    FOR_EACH (i, chunk_particles(s->trial->model, GROUP))
        copy_particle(s, i);
}

// Where it is at the step's start, so once a step.
INLINE void sample_eddies(const step_sums *s, uint32_t i)
{
    const vec3 wind = eddies_at(s->forces->turbulence, s->trial->x[i]);
    for (int k = 0; k < 3; k++)
        real_set(s->forces->eddies, (size_t)4 * s->trial->model->rows[i] + (size_t)k,
                 vec3_axis(wind, k));
}

PASS(prepare_rows)
{
    const step_sums *s = CONTEXT(step_sums);
    const trial *t = s->trial;
    const vec3 zero = {0, 0, 0};
    const double rate = 1 / t->h;
    FOR_EACH (i, chunk_particles(t->model, GROUP)) {
        copy_particle(s, i);
        if (s->forces->conditions.has_eddies && t->iteration == 0)
            sample_eddies(s, i);
        const double theta = plan_of(s, i)->theta, extra = plan_of(s, i)->extra;
        const vec3 change = vec3_sub(t->next_v[i], t->v[i]), a0 = t->state->acceleration[i];
        const vec3 correction = vec3_mad(vec3_scale(extra, change), -theta, a0);
        const double share = limiter(correction, t->state->roughness[i], a0);
        const vec3 a = vec3_mad(vec3_scale(rate, change), share, correction);
        const vec3 gravity = vec3_scale(plan_of(s, i)->has_weight, t->gravity);
        const double scale = t->h * t->model->mass[i];
        t->state->theta[i] = (float)(share * theta);
        real_set(s->forces->mass, t->model->rows[i], scale * (rate + share * extra));
        row_set(t->system->rhs, t->model->rows[i], vec3_scale(scale, vec3_sub(gravity, a)));
        trial_constrain(t, i, zero, t->pinned[i], zero);
    }
}

PASS(add_solution)
{
    const step_sums *s = CONTEXT(step_sums);
    const trial *t = s->trial;
    FOR_EACH (i, chunk_particles(t->model, GROUP)) {
        t->next_v[i] = vec3_add(t->next_v[i], trial_get(t, t->system->solution, i));
        t->next_x[i] = vec3_mad(t->x[i], t->h, t->next_v[i]);
        copy_particle(s, i);
    }
}

PASS(stop_rows)
{
    const step_sums *s = CONTEXT(step_sums);
    const trial *t = s->trial;
    FOR_EACH (i, chunk_particles(t->model, GROUP)) {
        t->next_x[i] = t->x[i];
        t->next_v[i] = (vec3){0, 0, 0};
        copy_particle(s, i);
    }
}

PASS(accept_rows)
{
    const trial *t = CONTEXT(step_sums)->trial;
    const state *now = t->state;
    const double rate = 1 / t->interval;
    FOR_EACH (i, chunk_particles(t->model, GROUP)) {
        const vec3 a = vec3_scale(t->pinned[i] ? 0 : rate, vec3_sub(t->next_v[i], t->v[i]));
        now->roughness[i] = (float)vec3_distance(a, now->acceleration[i]);
        now->acceleration[i] = limited_acceleration(a, now->acceleration[i]);
        now->x[i] = t->next_x[i];
        now->v[i] = t->next_v[i];
        now->last_holds[i] = now->holds[i];
    }
}
