#include "sim/step/step_control.h"

#include "sim/remesh/tearing.h"
#include "sim/step/integrator.h"
#include "sim/step/newton.h"
#include "sim/step/passes.h"
#include "sim/step/rest.h"
#include "sim/step/tolerances.h"
#include "solver/pass.h"

// Strain grows as h^2, so the next step is h SAFETY / sqrt(strain ratio), within limits.
#define SAFETY 0.7

typedef enum step_outcome {
    STEP_ACCEPTED,
    STEP_TOO_MUCH_STRAIN,
    STEP_NOT_CONVERGED,
    STEP_COLLISION
} step_outcome;

// Divides what is left of the frame into equal steps no longer than this.
static void plan_step(world *w, double progress, double step_size)
{
    const double fps = w->scene->settings.fps;
    const double steps = ceil((1 - progress) / (fps * step_size) - 1e-6);
    const double next = steps > 1 ? progress + (1 - progress) / steps : 1;
    w->trial.from = state_instant(&w->state, w->scene, progress);
    w->trial.to = state_instant(&w->state, w->scene, next);
    w->trial.gravity = scene_gravity(w->scene, w->trial.from.time);
    w->trial.sewing = state_is_sewing(&w->state, w->scene);
    w->trial.h = (next - progress) / fps;
    w->trial.rests = step_size > LONGEST_STEP;
    w->trial.last_resort = w->trial.h < SHORTEST_CONTACT_STEP;
}

static tela_status try_step(world *w, step_outcome *outcome, double *strain_ratio)
{
    const trial *t = &w->trial;
    if (!integrator_predict(w))
        return world_out_of_memory(w);
    TIMED(w, contact, contact_predict(&w->contact, t));
    newton_result r = {0};
    TRY(newton_solve(w, &r));
    *strain_ratio = r.strain_ratio;
    *outcome = r.strain_ratio > 1 ? STEP_TOO_MUCH_STRAIN : STEP_NOT_CONVERGED;
    bool converged = r.solved && r.energy_ratio <= 1 && r.residual_ratio <= 1;
    if (r.strain_ratio <= 1 && (converged || t->h <= SHORTEST_STEP)) {
        const bool crosses = contact_would_cross(&w->contact);
        bool clear;
        TIMED(w, contact, clear = contact_enforce(&w->contact, t));
        if (clear && crosses &&
            !contact_is_crossed(&w->contact)) // no step is short enough for a pinch
            converged &= newton_energy_ratio(w, true) <= 1;
        // A shorter step may still save the energy, though contact can no longer ask for one.
        *outcome =
            clear && (converged || t->h < SHORTEST_POWER_TIME) ? STEP_ACCEPTED : STEP_COLLISION;
        w->stats.steps_not_converged += *outcome == STEP_ACCEPTED && !converged;
    }
    return w->contact.out_of_memory ? world_out_of_memory(w) : TELA_OK;
}

// As the pieces moved before the last step.
static double longest_for_turning(const world *w)
{
    double fastest = 0; // radians a second
    for (uint32_t k = 0; k < w->model.piece_count; k++)
        fastest = max_d(fastest, inner_speed(&w->sums.pieces[k]) / w->model.pieces[k].radius);
    return clamp(MAX_TURN / max_d(fastest, 1), LONGEST_STEP / 10, LONGEST_STEP);
}

static double next_step_size(const world *w, step_outcome outcome, double strain_ratio)
{
    if (outcome == STEP_ACCEPTED)
        return min_d(w->state.step_size * clamp(SAFETY / sqrt(strain_ratio), 1, 1.5),
                     longest_for_turning(w));
    return w->trial.h * (outcome != STEP_TOO_MUCH_STRAIN
                             ? SAFETY / sqrt(2)
                             : clamp(SAFETY / sqrt(strain_ratio), 0.25, SAFETY));
}

static tela_status accept_step(world *w, double *progress)
{
    if (w->scene->settings.measure_loads && !loads_add_step(&w->loads, &w->contact))
        return world_out_of_memory(w);
    integrator_accept(w);
    *progress = w->trial.to.progress;
    w->stats.steps++;
    return TELA_OK;
}

// Nothing tears in the lead-in.
static bool is_overloaded(world *w)
{
    if (!w->model.can_tear || w->state.lead_in > 0)
        return false;
    const uint32_t chunks = groups_of(CHUNK, w->model.face_count);
    RUN_PASS(&w->system, find_overloads, chunks, &w->sums);
    FETCH_NOW(&w->system, w->sums.overloads, chunks);
    bool any = false;
    for (uint32_t k = 0; k < chunks; k++)
        any |= w->sums.overloads[k];
    return any;
}

// Takes long steps for as long as the scene stays at rest.
static tela_status step_at_rest(world *w, double *progress)
{
    const double step_size = rest_step(w);
    while (step_size > 0 && *progress < 1) {
        step_outcome outcome = STEP_ACCEPTED;
        double strain_ratio = 0;
        plan_step(w, *progress, step_size);
        TRY(try_step(w, &outcome, &strain_ratio));
        if (outcome != STEP_ACCEPTED || !rest_goes_on(w)) {
            w->stats.rejected_steps++;
            break;
        }
        TRY(accept_step(w, progress));
        // Whatever starts it moving again will not have acted through this step.
        w->state.last_step = min_d(w->trial.h, LONGEST_STEP);
        if (is_overloaded(w)) {
            TIMED(w, dlod, TRY(tear_overloaded(w)));
            break;
        }
    }
    return TELA_OK;
}

tela_status step_through_frame(world *w)
{
    double progress = 0;
    TRY(step_at_rest(w, &progress));
    while (progress < 1) {
        step_outcome outcome = STEP_ACCEPTED;
        double strain_ratio = 0;
        w->state.step_size = min_d(w->state.step_size, longest_step(&w->scene->settings));
        plan_step(w, progress, w->state.step_size);
        TRY(try_step(w, &outcome, &strain_ratio));
        if (outcome == STEP_ACCEPTED) {
            TRY(accept_step(w, &progress));
        } else if (w->trial.h > SHORTEST_STEP) {
            w->stats.rejected_steps++;
        } else {
            return world_fail(
                w, TELA_DIVERGED,
                "at %.6g s the cloth stretches out of control even in steps of %.1g s; "
                "look for extreme speeds, forces or stiffnesses",
                w->trial.from.time, w->trial.h);
        }
        w->state.step_size = next_step_size(w, outcome, strain_ratio);
        if (outcome == STEP_ACCEPTED && is_overloaded(w))
            TIMED(w, dlod, TRY(tear_overloaded(w)));
    }
    return w->contact.out_of_memory ? world_out_of_memory(w) : TELA_OK;
}
