#include "sim/step/integrator.h"

#include "sim/constraints/attachment.h"
#include "sim/constraints/pins.h"
#include "sim/constraints/stitches.h"
#include "sim/forces/creases.h"
#include "sim/forces/false_inertia.h"
#include "sim/forces/hysteresis.h"
#include "sim/forces/wind.h"
#include "sim/step/momentum.h"
#include "sim/step/tolerances.h"

// At equal steps, and before the limiter. Contact sets off ripples that need some damping.
#define FREE_THETA 1
#define CONTACT_THETA 0.85

// Changes of acceleration up to this size count as smooth, m/s^2.
#define FREE_ACCELERATION 20
// The acceleration that is carried on may exceed that by this many times the last one. One that
// lasts is thus reached within a few steps, however great, and an impact's never.
#define GROWTH 1.2

// Sewing and settling are no real motion, and damping serves them.
static double theta_of(const trial *t, const piece_sums *p)
{
    const double h = t->h, last = t->state->last_step;
    const double equal = p->touches ? CONTACT_THETA : FREE_THETA;
    return t->sewing || t->rests || p->settles || last == 0
               ? 0
               : equal * (2 * h + last) / (h + 2 * last);
}

// The share of the correction theta (a - a0) that a particle takes. The first guess cannot show an
// impact, so the last step's change of acceleration counts as well.
static double limiter(vec3 correction, double roughness, vec3 a0)
{
    const double squared = max_d(vec3_dot(correction, correction), roughness * roughness);
    if (squared <= FREE_ACCELERATION * FREE_ACCELERATION)
        return 1;
    return min_d((FREE_ACCELERATION + vec3_length(a0) / 2) / sqrt(squared), 1);
}

static vec3 limited_acceleration(vec3 a, vec3 a0)
{
    const double squared = vec3_dot(a, a);
    if (squared <= FREE_ACCELERATION * FREE_ACCELERATION)
        return a;
    const double size = sqrt(squared);
    return vec3_scale(
        min_d((FREE_ACCELERATION + GROWTH * max_d(vec3_dot(a0, a), 0) / size) / size, 1), a);
}

// ---- The guess ---------------------------------------------------------------------------------

static void sum_accelerations(void *context, uint32_t chunk)
{
    const world *w = context;
    FOR_SPAN (slice, chunk_slices(&w->model, chunk)) {
        double acceleration = 0, roughness = 0, kinetic = 0;
        vec3 momentum = {0, 0, 0}, force = {0, 0, 0};
        bool touches = false, is_pinned = false;
        FOR_SPAN (i, slice_particles(&w->model, slice)) {
            touches = touches || (w->contact.possible && last_load_is_any(&w->state.last_loads[i]));
            is_pinned |= w->trial.pinned[i];
            const vec3 a = w->state.acceleration[i];
            const double rough = w->state.roughness[i];
            acceleration += w->model.mass[i] * vec3_dot(a, a);
            roughness += w->model.mass[i] * rough * rough;
            kinetic += w->model.mass[i] * vec3_dot(w->state.v[i], w->state.v[i]) / 2;
            momentum = vec3_mad(momentum, w->model.mass[i], w->state.v[i]);
            force = vec3_mad(force, w->model.mass[i], a);
        }
        w->sums.slices[slice].acceleration = acceleration;
        w->sums.slices[slice].roughness = roughness;
        w->sums.slices[slice].kinetic = kinetic;
        w->sums.slices[slice].linear_momentum = momentum;
        w->sums.slices[slice].force = force;
        w->sums.slices[slice].touches = touches;
        w->sums.slices[slice].is_pinned = is_pinned;
    }
}

void integrator_measure_pieces(world *w)
{
    team_for(w->trial.threads, w->system.chunks, sum_accelerations, w);
    for (uint32_t k = 0; k < w->model.piece_count; k++) {
        slice_sums all = {0};
        FOR_SPAN (slice, w->system.pieces[k].slices) {
            const slice_sums *s = &w->sums.slices[slice];
            all.touches |= s->touches;
            all.is_pinned |= s->is_pinned;
            all.acceleration += s->acceleration;
            all.roughness += s->roughness;
            all.kinetic += s->kinetic;
            all.linear_momentum = vec3_add(all.linear_momentum, s->linear_momentum);
            all.force = vec3_add(all.force, s->force);
        }
        const double mass = w->model.pieces[k].mass;
        piece_sums *p = &w->sums.pieces[k];
        p->acceleration = sqrt(all.acceleration / mass);
        p->roughness = sqrt(all.roughness / mass);
        p->kinetic = all.kinetic / mass;
        p->velocity = vec3_scale(1 / mass, all.linear_momentum);
        p->mean_acceleration = vec3_scale(1 / mass, all.force);
        p->touches = all.touches;
        p->is_pinned = all.is_pinned;
        p->settles = p->touches && p->acceleration < SETTLING_ACCELERATION;
    }
}

// Where the matrix is stiffer than the forces, the step keeps to the guess. With a share g of a0 in
// that, it then acts as theta = g / (1 - g) would, so g may be no more than theta / (1 + theta).
// Chatter must be damped, so g also falls as the acceleration gets rough.
static double guessed_share(const world *w, const piece_sums *p)
{
    const double theta = min_d(theta_of(&w->trial, p), 1);
    if (w->scene->settings.warm_start == TELA_OFF || p->acceleration == 0 || p->settles)
        return 0;
    return theta / (1 + theta) * clamp(1.25 - 2 * p->roughness / p->acceleration, 0, 1);
}

// The share of the motion about its centre of mass that the guess takes from a piece. Where that
// settles, a solve's error is as large as the forces that damp it. So the guess slows down by as
// much, and what the solve leaves of this damps the soft modes, where it might have driven them.
static double guessed_braking(const world *w, const piece_sums *p)
{
    const double change = solve_tolerance(&w->scene->settings) * SETTLING_ACCELERATION * w->trial.h;
    return p->settles ? change / max_d(inner_speed(p), 5 * change) : 0;
}

static void guess_rows(void *context, uint32_t chunk)
{
    const world *w = context;
    const trial *t = &w->trial;
    FOR_SPAN (slice, chunk_slices(&w->model, chunk)) {
        const piece_sums *p = &w->sums.pieces[w->system.slice_piece[slice]];
        const double braking = guessed_braking(w, p), ahead = t->interval * guessed_share(w, p);
        FOR_SPAN (i, slice_particles(&w->model, slice)) {
            if (!t->pinned[i])
                t->next_v[i] = vec3_mad(vec3_mad(t->v[i], braking, vec3_sub(p->velocity, t->v[i])),
                                        ahead, w->state.acceleration[i]);
            t->next_x[i] = vec3_mad(t->x[i], t->h, t->next_v[i]);
        }
    }
}

static void lend_state(world *w)
{
    w->forces.stress = w->state.stress;
    w->forces.next_stress = w->state.next_stress;
    w->forces.bend = w->state.bend;
    w->forces.next_bend = w->state.next_bend;
}

void integrator_predict(world *w)
{
    trial *t = &w->trial;
    t->interval = t->sewing ? t->h : (t->h + w->state.last_step) / 2;
    lend_state(w);
    if (!t->sewing)
        attachments_bind(t);
    pins_prescribe(t);
    TIMED(w, evaluate, {
        integrator_measure_pieces(w);
        team_for(t->threads, w->system.chunks, guess_rows, w);
    });
}

// ---- The system --------------------------------------------------------------------------------

// Hands the guess to the forces.
static void copy_guess(void *context, uint32_t chunk)
{
    world *w = context;
    const span own = chunk_particles(&w->model, chunk);
    for (size_t i = own.first; i < own.end; i++) {
        const size_t row = w->model.rows[i];
        w->forces.points[row].position = w->trial.next_x[i];
        real_set(w->forces.velocities, 4 * row, w->trial.next_v[i].x);
        real_set(w->forces.velocities, 4 * row + 1, w->trial.next_v[i].y);
        real_set(w->forces.velocities, 4 * row + 2, w->trial.next_v[i].z);
        real_set(w->forces.velocities, 4 * row + 3, w->trial.pinned[i]);
    }
}

static void prepare_rows(void *context, uint32_t chunk)
{
    world *w = context;
    const trial *t = &w->trial;
    const vec3 gravity = vec3_scale(!t->sewing, vec3_load(w->scene->settings.gravity));
    const double rate = 1 / t->h;
    copy_guess(context, chunk);
    FOR_SPAN (slice, chunk_slices(&w->model, chunk)) {
        const double theta = theta_of(t, &w->sums.pieces[w->system.slice_piece[slice]]);
        const double extra = (1 + theta) / t->interval - rate;
        FOR_SPAN (i, slice_particles(&w->model, slice)) {
            const vec3 change = vec3_sub(t->next_v[i], t->v[i]), a0 = w->state.acceleration[i];
            const vec3 correction = vec3_mad(vec3_scale(extra, change), -theta, a0);
            const double share = limiter(correction, w->state.roughness[i], a0);
            const vec3 a = vec3_mad(vec3_scale(rate, change), share, correction);
            const double scale = t->h * w->model.mass[i];
            w->state.theta[i] = (float)(share * theta);
            real_set(w->forces.mass, w->model.rows[i], scale * (rate + share * extra));
            row_set(t->system->rhs, w->model.rows[i], vec3_scale(scale, vec3_sub(gravity, a)));
            trial_constrain(t, i, (vec3){0, 0, 0}, t->pinned[i], (vec3){0, 0, 0});
        }
    }
}

static bool evaluate(world *w)
{
    const tela_settings *settings = &w->scene->settings;
    const trial *t = &w->trial;
    w->forces.conditions = (force_conditions){.h = t->h};
    if (!t->sewing) {
        w->forces.conditions =
            (force_conditions){t->h, wind_at(w->state.wind, settings->gusts, t->to.time),
                               settings->air_density * settings->air_drag, .inflated = true};
    }
    team_for(w->trial.threads, w->system.chunks, prepare_rows, w);
    forces_evaluate(&w->forces);
    pins_add_springs(t);
    if (!creases_add_terms(&w->forces, &w->blocks))
        return false;
    false_inertia_damp(&w->forces);
    return true;
}

bool integrator_assemble(world *w)
{
    const trial *t = &w->trial;
    bool ok;
    TIMED(w, evaluate, ok = evaluate(w));
    TIMED(w, contact, {
        contact_constrain(&w->contact, t, &w->blocks);
        ok = stitches_add_terms(t, &w->stitches, &w->blocks) && ok;
        contact_add_penalties(&w->contact, &w->blocks);
        ok = ok && !w->contact.out_of_memory && dynamic_blocks_assemble(&w->blocks, t);
    });
    return ok;
}

// Where the filter holds a particle, its residual is no error. The residual is at right angles to
// the solution, so the last velocity serves for u, and leaves out that product's rounding.
static double error_work(const world *w, uint32_t slice)
{
    const trial *t = &w->trial;
    const piece_sums *p = &w->sums.pieces[w->system.slice_piece[slice]];
    if (!p->settles)
        return 0;
    double work = 0;
    FOR_SPAN (i, slice_particles(&w->model, slice))
        if (w->state.holds[i] != HOLD_FILTER)
            work -= vec3_dot(trial_get(t, t->system->residual, i), vec3_sub(t->v[i], p->velocity));
    return work;
}

static void add_solution(void *context, uint32_t chunk)
{
    const world *w = context;
    const trial *t = &w->trial;
    FOR_SPAN (i, chunk_particles(&w->model, chunk)) {
        t->next_v[i] = vec3_add(t->next_v[i], trial_get(t, t->system->solution, i));
        t->next_x[i] = vec3_mad(t->x[i], t->h, t->next_v[i]);
    }
    copy_guess(context, chunk);
    FOR_SPAN (slice, chunk_slices(&w->model, chunk))
        w->sums.slices[slice].error_work = error_work(w, slice);
}

double integrator_error_work(const world *w, uint32_t index)
{
    double work = 0;
    FOR_SPAN (slice, w->system.pieces[index].slices)
        work += w->sums.slices[slice].error_work;
    return work;
}

// The review takes every change for the solve's, so the momentum correction comes after it.
void integrator_update(world *w)
{
    team_for(w->trial.threads, w->system.chunks, add_solution, w);
    forces_review(&w->forces, w->sums.reviewed);
    false_inertia_review(&w->forces, w->sums.reviewed);
    w->forces.stress = w->forces.next_stress;
    momentum_correct(w);
}

void integrator_measure(world *w)
{
    team_for(w->trial.threads, w->system.chunks, copy_guess, w);
    forces_measure(&w->forces, w->sums.measured);
}

static void stop_rows(void *context, uint32_t chunk)
{
    const world *w = context;
    FOR_SPAN (i, chunk_particles(&w->model, chunk)) {
        w->trial.next_x[i] = w->state.x[i];
        w->trial.next_v[i] = (vec3){0, 0, 0};
    }
    copy_guess(context, chunk);
}

void integrator_stand_still(world *w)
{
    team_for(w->trial.threads, w->system.chunks, stop_rows, w);
    lend_state(w);
}

// ---- Accepting ---------------------------------------------------------------------------------

static void accept_rows(void *context, uint32_t chunk)
{
    world *w = context;
    const trial *t = &w->trial;
    const double rate = 1 / t->interval;
    FOR_SPAN (i, chunk_particles(&w->model, chunk)) {
        const vec3 a = vec3_scale(t->pinned[i] ? 0 : rate, vec3_sub(t->next_v[i], t->v[i]));
        w->state.roughness[i] = (float)vec3_distance(a, w->state.acceleration[i]);
        w->state.acceleration[i] = limited_acceleration(a, w->state.acceleration[i]);
        w->state.x[i] = t->next_x[i];
        w->state.v[i] = t->next_v[i];
        w->state.last_holds[i] = w->state.holds[i];
    }
}

void integrator_accept(world *w)
{
    state *s = &w->state;
    TIMED(w, evaluate, {
        team_for(w->trial.threads, w->system.chunks, accept_rows, w);
        momentum_balance_accelerations(w);
    });
    s->next_stress = s->stress;
    s->stress = w->forces.next_stress;
    TIMED(w, contact, contact_accept(&w->contact, &w->trial, &w->stats));
    if (w->trial.sewing)
        stitches_carry_panels(&w->trial);
    s->last_step = w->trial.sewing ? 0 : w->trial.h;
    s->next_bend = s->bend;
    s->bend = w->forces.next_bend;
    if (w->model.has_hysteresis)
        TIMED(w, evaluate, {
            integrator_stand_still(w);
            forces_find_moments(&w->forces);
            hysteresis_slide(&w->forces, s);
        });
}

void integrator_adopt_euler_state(world *w)
{
    state *s = &w->state;
    if (s->frame > 0 || s->lead_in < w->scene->settle_frames)
        s->last_step = min_d(s->step_size, longest_step(&w->scene->settings));
    for (uint32_t i = 0; i < w->model.particle_count; i++)
        s->acceleration[i] = limited_acceleration(s->acceleration[i], (vec3){0, 0, 0});
    world_start_stress(w);
}
