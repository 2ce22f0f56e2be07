#include "sim/step/integrator.h"

#include "sim/constraints/attachment.h"
#include "sim/forces/creases.h"
#include "sim/forces/false_inertia.h"
#include "sim/forces/hysteresis.h"
#include "sim/forces/wind.h"
#include "sim/step/momentum.h"
#include "sim/step/passes.h"
#include "sim/step/tolerances.h"
#include "solver/pass.h"

// At equal steps, and before the limiter. Contact sets off ripples that need some damping.
#define FREE_THETA 1
#define CONTACT_THETA 0.85

// The slope of a square plate's coefficient of normal force, for each radian.
#define PLATE_LIFT 1.48

// Sewing and settling are no real motion, and damping serves them.
static double theta_of(const trial *t, const piece_sums *p)
{
    const double h = t->h, last = t->state->last_step;
    const double equal = p->touches ? CONTACT_THETA : FREE_THETA;
    return t->sewing || t->rests || p->settles || last == 0
               ? 0
               : equal * (2 * h + last) / (h + 2 * last);
}

// ---- The guess ---------------------------------------------------------------------------------

#define RUN_ON_ROWS(w, pass) RUN_PASS(&(w)->system, pass, (w)->system.chunks, &(w)->sums)

void integrator_measure_pieces(world *w)
{
    RUN_ON_SEGMENTS(&w->system, sum_motions, w->model.segment_count, &w->sums);
    FETCH_NOW(&w->system, w->sums.motions, w->model.segment_count);
    for (uint32_t k = 0; k < w->model.piece_count; k++) {
        motion_sums all = {0};
        FOR_SPAN (index, w->model.pieces[k].segments)
            all = add_motion_sums(all, w->sums.motions[index]);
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

static void mark_held_pieces(world *w)
{
    const uint32_t *piece_of = w->model.particle_piece;
    piece_sums *pieces = w->sums.pieces;
    for (uint32_t k = 0; k < w->model.piece_count; k++)
        pieces[k].is_held = pieces[k].touches;
    for (uint32_t n = 0; n < w->pins.target_count; n++)
        pieces[piece_of[w->pins.listed_targets.items[n].particle]].is_held = true;
    for (uint32_t n = 0; n < w->stitches.count; n++) {
        const particle_pair ends = w->stitches.stitches[n].ends;
        if (piece_of[ends.a] != piece_of[ends.b])
            pieces[piece_of[ends.a]].is_held = pieces[piece_of[ends.b]].is_held = true;
    }
}

// Nothing is stiff against the translation of a free piece, so the guess has the rest of its mean
// acceleration too. A solve for that would leave an error in its shape, the same in every step.
static vec3 guessed_fall(const world *w, const piece_sums *p)
{
    const double share = p->is_held ? 0 : guessed_share(w, p);
    return vec3_scale(share > 0 ? w->trial.interval * share / min_d(theta_of(&w->trial, p), 1) : 0,
                      p->mean_acceleration);
}

// The share of the motion about its centre of mass that the guess takes from a piece. Where that
// settles, a solve's error is as large as the forces that damp it. So the guess slows down by as
// much, and what the solve leaves of this damps the soft modes, where it might have driven them.
static double guessed_braking(const world *w, const piece_sums *p)
{
    const double change = solve_tolerance(&w->scene->settings) * SETTLING_ACCELERATION * w->trial.h;
    return p->settles ? change / max_d(inner_speed(p), 5 * change) : 0;
}

static void plan_pieces(world *w)
{
    const trial *t = &w->trial;
    for (uint32_t k = 0; k < w->model.piece_count; k++) {
        const piece_sums *p = &w->sums.pieces[k];
        const double theta = theta_of(t, p);
        w->sums.plans[k] = (piece_plan){
            theta,
            (1 + theta) / t->interval - 1 / t->h,
            guessed_braking(w, p),
            t->interval * guessed_share(w, p),
            p->velocity,
            guessed_fall(w, p),
            p->settles,
            !t->sewing ||
                w->model.cloths[w->model.particle_cloth[w->model.pieces[k].particles.first]]
                    .is_growing};
    }
    MIRROR_SEND(w->system.mirror, w->sums.plans, w->model.piece_count);
}

static void lend_state(world *w)
{
    w->forces.stress = w->state.stress;
    w->forces.next_stress = w->state.next_stress;
    w->forces.bend = w->state.bend;
    w->forces.next_bend = w->state.next_bend;
}

bool integrator_predict(world *w)
{
    trial *t = &w->trial;
    t->interval = t->sewing ? t->h : (t->h + w->state.last_step) / 2;
    lend_state(w);
    if (!t->sewing)
        attachments_bind(t);
    if (!pins_prescribe(&w->pins))
        return false;
    integrator_measure_pieces(w);
    mark_held_pieces(w);
    plan_pieces(w);
    RUN_ON_ROWS(w, guess_rows);
    return true;
}

// ---- The system --------------------------------------------------------------------------------

// Without its gusts.
static vec3 mean_wind(const world *w)
{
    const vec3 first = vec3_load(w->scene->settings.wind);
    return vec3_add(w->state.wind,
                    vec3_sub(track_vector(&w->scene->wind_keys, w->trial.to.time, first), first));
}

static void set_conditions(world *w)
{
    const tela_settings *settings = &w->scene->settings;
    const trial *t = &w->trial;
    w->forces.conditions = (force_conditions){.h = t->h};
    if (t->sewing)
        return;
    const vec3 wind = mean_wind(w);
    w->forces.conditions = (force_conditions){t->h,
                                              wind_at(wind, settings->gusts, t->to.time),
                                              settings->air_density * settings->air_drag,
                                              settings->air_density * settings->lift * PLATE_LIFT,
                                              .is_sewn = true,
                                              .has_eddies = w->model.has_eddies};
    if (w->model.has_eddies) {
        *w->forces.turbulence = eddies_make(settings->turbulence * vec3_length(wind),
                                            settings->eddy_size, w->state.drift);
        MIRROR_SEND(w->system.mirror, w->forces.turbulence, 1);
    }
    gas_begin_step(&w->gas);
}

static bool evaluate(world *w)
{
    if (w->trial.iteration == 0)
        set_conditions(w);
    RUN_ON_ROWS(w, prepare_rows);
    forces_evaluate(&w->forces);
    pins_add_springs(&w->pins);
    false_inertia_damp(&w->forces);
    return creases_add_terms(&w->forces, &w->blocks);
}

bool integrator_assemble(world *w)
{
    const trial *t = &w->trial;
    bool ok = evaluate(w);
    TIMED(w, contact, {
        contact_constrain(&w->contact, &w->blocks);
        stitches_add_terms(&w->stitches, &w->blocks);
        contact_add_penalties(&w->contact, &w->blocks);
        ok = ok && !w->contact.out_of_memory && dynamic_blocks_assemble(&w->blocks, t);
    });
    return ok;
}

double integrator_error_work(const world *w, uint32_t index)
{
    double work = 0;
    FOR_SPAN (k, w->model.pieces[index].segments)
        work += w->sums.pieces[index].settles ? w->sums.error_work[k] : 0;
    return work;
}

static void measure_error_work(world *w)
{
    bool any = false;
    for (uint32_t k = 0; k < w->model.piece_count; k++)
        any |= w->sums.pieces[k].settles;
    if (any) {
        RUN_ON_SEGMENTS(&w->system, sum_error_work, w->model.segment_count, &w->sums);
        MIRROR_FETCH(w->system.mirror, w->sums.error_work, w->model.segment_count);
    }
}

// The review takes every change for the solve's, so the momentum correction comes after it.
void integrator_update(world *w)
{
    RUN_ON_ROWS(w, add_solution);
    measure_error_work(w);
    forces_review(&w->forces);
    momentum_correct(w);
    mirror_wait(w->system.mirror);
    forces_sum_review(&w->forces, w->sums.reviewed);
    w->forces.stress = w->forces.next_stress;
}

void integrator_measure(world *w)
{
    RUN_ON_ROWS(w, copy_guess);
    forces_measure(&w->forces, w->sums.measured);
}

void integrator_stand_still(world *w)
{
    lend_state(w);
    RUN_ON_ROWS(w, stop_rows);
}

// ---- Accepting ---------------------------------------------------------------------------------

void integrator_accept(world *w)
{
    state *s = &w->state;
    w->is_fetched = false;
    RUN_ON_ROWS(w, accept_rows);
    momentum_balance_accelerations(w);
    gas_accept(&w->gas);
    s->next_stress = s->stress;
    s->stress = w->forces.next_stress;
    TIMED(w, contact, contact_accept(&w->contact, &w->trial, &w->stats));
    if (w->trial.sewing)
        stitches_carry_panels(&w->stitches);
    s->last_step = w->trial.sewing ? 0 : w->trial.h;
    s->drift = vec3_mad(s->drift, w->trial.h, mean_wind(w));
    s->next_bend = s->bend;
    s->bend = w->forces.next_bend;
    if (w->model.has_hysteresis) {
        integrator_stand_still(w);
        forces_find_moments(&w->forces);
        hysteresis_slide(&w->forces);
    }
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
