#include "sim/step/newton.h"

#include "sim/step/integrator.h"
#include "sim/step/tolerances.h"
#include "solver/mpcg.h"

// False if there is no memory.
static bool capture_system(world *w)
{
    captured_system *c = &w->captured;
    const uint32_t count = w->model.particle_count;
    c->wanted = false;
    system_fetch(&w->system);
    if (!system_matrix_entries(&w->system, w->model.rows, count, &c->matrix) ||
        !system_filter_entries(&w->system, w->model.rows, count, &c->filter) ||
        !LIST_RESIZE(&c->rhs, count))
        return false;
    for (uint32_t i = 0; i < count; i++)
        c->rhs.items[i] = trial_get(&w->trial, w->system.rhs, i);
    return true;
}

static double allowance_of(const piece *p)
{
    const double count = p->particles.end - p->particles.first;
    return clamp(sqrt(sqrt(count / SMALL_PIECE)), 1, MAX_ALLOWANCE);
}

// m/s: the error that a solve may leave in a piece's velocities, over the tolerance.
static double error_scale(const world *w, uint32_t index, double stiffness_ratio)
{
    const piece *p = &w->model.pieces[index];
    const piece_sums *sums = &w->sums.pieces[index];
    const double h = w->trial.h, count = p->particles.end - p->particles.first;
    // A solve falls short by the square of its relative error. For a piece that slides as a whole,
    // that would pass for friction.
    const double last =
        sums->touches ? max_d(CONTACT_ALLOWANCE * inner_acceleration(sums), SETTLING_ACCELERATION)
                      : sums->acceleration;
    const double acceleration = sums->acceleration == 0 && w->state.last_step == 0
                                    ? FIRST_ACCELERATION
                                    : clamp(last, MIN_ACCELERATION, MAX_ACCELERATION);
    const double allowance = allowance_of(p);
    // An error e that is all stretch is a stress of density e length / h, and that adds
    // h e length / radius^2 of the moment of inertia; a square has radius^2 = area / 6.
    const double length = sqrt(2 * stiffness_ratio * p->area / count);
    return min_d(allowance * h * acceleration, FALSE_INERTIA * (p->area / 6) / (h * length));
}

// r' P^-1 r estimates the error's norm e' A e, which is about 2 sum m |e|^2 or more. Jacobi's
// estimate misses the smooth error, by up to the matrix's ratio of stiffness to inertia. The
// hierarchical basis leaves more of that error than the cycle does, which shows on coarse meshes,
// and most in a free swing.
static double goal_of(const world *w, uint32_t index)
{
    const piece *p = &w->model.pieces[index];
    const double ratio = w->trial.h * (w->trial.h + p->damping) * p->stiffness;
    const double error = solve_tolerance(&w->scene->settings) * error_scale(w, index, ratio) *
                         (w->scene->settings.measure_loads ? LOAD_STRICTNESS : 1);
    const double goal = 2 * p->mass * error * error;
    if (uses_jacobi(&w->scene->settings))
        return goal / pow(1 + ratio, 0.75);
    if (!master_has_trees(w->system.workers))
        return goal;
    const double fineness = pow(allowance_of(p), w->sums.pieces[index].touches ? 2 : 1);
    const double share = min_d(fineness / MAX_ALLOWANCE, 1);
    return goal * share * share;
}

static tela_status note_solve(world *w, mpcg_result result)
{
    w->stats.cg_iterations += result.iterations;
    return result.out_of_memory ? world_out_of_memory(w) : world_check_workers(w, result.failure);
}

static tela_status solve(world *w, bool *converged)
{
    uint32_t *last = &w->last_iterations[w->trial.iteration > 0];
    const mpcg_options options = {.tolerance = w->system.is_double ? 1e-10 : 3e-6,
                                  .max_iterations = MAX_ITERATIONS,
                                  .expected_iterations = *last,
                                  .has_prescribed = w->scene->colliders.count > 0,
                                  .precond = uses_jacobi(&w->scene->settings) ? PRECOND_JACOBI
                                                                              : PRECOND_MULTILEVEL};
    TRY(note_solve(w, gas_solve(&w->gas, options)));
    if (w->captured.wanted && !capture_system(w))
        return world_out_of_memory(w);
    const mpcg_result result = mpcg_solve(&w->system, &options);
    TRY(note_solve(w, result));
    *last = result.iterations;
    w->stats.solves++;
    w->stats.solves_not_converged += !result.converged;
    *converged = result.converged;
    return TELA_OK;
}

static double strain_ratio(const world *w)
{
    double worst = 0;
    for (uint32_t k = 0; k < w->model.piece_count; k++) {
        const membrane_sums *s = &w->sums.reviewed[k];
        const span faces = w->model.pieces[k].faces;
        const double mean = sqrt(s->growth_squares / (2.0 * (faces.end - faces.first)));
        const double peak = s->peak_growth / MAX_STRAIN;
        worst = max_d(worst, isfinite(mean) ? max_d(peak, mean / MEAN_STRAIN) : INFINITY);
    }
    return worst;
}

// Of the threads that stiffen.
static double residual_ratio(const world *w)
{
    double worst = 0;
    for (uint32_t k = 0; k < w->model.piece_count; k++)
        worst = max_d(worst, w->sums.reviewed[k].peak_residual);
    return worst;
}

// J that contact has stored since the solve, as of the last measure.
static double set_down_energy(const world *w, uint32_t k)
{
    return max_d(w->sums.measured[k].energy - w->sums.reviewed[k].energy, 0);
}

// J by which the last solve changed what the faces store, beyond all the kinetic energy and a
// quarter of the rest. After an impact on a stiff piece, the forces that did that work can be far
// from true.
static double unsettled_energy(const world *w, uint32_t k)
{
    const piece_sums *p = &w->sums.pieces[k];
    const double stored = w->sums.reviewed[k].energy;
    return w->trial.iteration == 0 || w->trial.last_resort
               ? 0
               : fabs(stored - p->stored) - stored / 4 - p->kinetic * w->model.pieces[k].mass;
}

// J that the step may make.
static double allowed_energy(const world *w, uint32_t k)
{
    const double power = min_d(REST_POWER + GAIN_RATE * w->sums.pieces[k].kinetic, MAX_POWER);
    return max_d(w->trial.h, SHORTEST_POWER_TIME) * power * w->model.pieces[k].mass +
           ENERGY_ROUNDING * w->sums.reviewed[k].energy;
}

double newton_energy_ratio(world *w, bool moved)
{
    for (uint32_t k = 0; k < w->model.piece_count; k++)
        moved |= w->contact.residuals[k].moved;
    if (moved)
        integrator_measure(w);
    double worst = 0;
    for (uint32_t k = 0; k < w->model.piece_count; k++) {
        const membrane_sums *s = &w->sums.reviewed[k];
        const double made =
            max_d(s->excess + max_d(s->bound_work, 0), 0) + (moved ? set_down_energy(w, k) : 0);
        const double allowed = allowed_energy(w, k);
        const contact_residual *r = &w->contact.residuals[k];
        const double pulled = r->closing_work + min_d(s->excess, 0); // less what the faces lost
        worst = max_d(worst, max_d(made, max_d(r->false_work, pulled)) / allowed);
        worst = max_d(worst, unsettled_energy(w, k) / allowed);
    }
    return worst;
}

// Where cloth buckles, one linearization takes energy out, and the cloth lags. No shorter step is
// asked for on that account, since an impact loses energy at any length; nor another solve, once
// one has won little back.
static bool keeps_energy(const world *w)
{
    for (uint32_t k = 0; k < w->model.piece_count; k++) {
        const double power = LOST_POWER + LOSS_RATE * w->sums.pieces[k].kinetic;
        const double lost = -w->sums.reviewed[k].excess;
        const double won_back = w->trial.iteration > 0 ? w->sums.pieces[k].lost - lost : lost;
        if (min_d(lost, won_back) > w->trial.h * power * w->model.pieces[k].mass)
            return false;
    }
    return true;
}

// Contact forces that are merely wrong get one more solve, since what is left of that is put right
// in the next step. But friction lags the load by a solve, and in a piece that slides as a whole,
// or has only now touched, its errors do not cancel. And to set particles down without a solve is
// enough to keep still cloth astir.
static bool contacts_have_settled(const world *w, int iteration)
{
    for (uint32_t k = 0; k < w->model.piece_count; k++) {
        const contact_residual *r = &w->contact.residuals[k];
        const piece_sums *sums = &w->sums.pieces[k];
        const bool slides =
            !r->sticks && (!sums->touches ||
                           vec3_length(sums->velocity) > max_d(3 * inner_speed(sums), REST_SPEED));
        const double allowed = slides ? SETTLING_ACCELERATION
                                      : clamp(CONTACT_RATE * sqrt(2 * sums->kinetic),
                                              SETTLING_ACCELERATION, CONTACT_ACCELERATION);
        const double negligible = allowed * w->model.pieces[k].mass * w->trial.h;
        const double kinetic = w->sums.pieces[k].kinetic;
        const bool stirs = r->moved && kinetic < STILL_ENERGY &&
                           set_down_energy(w, k) >
                               STILL_GAIN_RATE * w->trial.h * kinetic * w->model.pieces[k].mass;
        if (r->deep || stirs || ((iteration == 0 || slides) && r->impulse > negligible))
            return false;
    }
    return true;
}

static bool island_settles(const world *w, uint32_t index)
{
    bool all = true;
    FOR_ISLAND_PIECES (k, &w->system, index)
        all &= w->sums.pieces[k].settles;
    return all;
}

// r' P^-1 r can miss a soft flap of stiff cloth, which then coasts against its spring and never
// comes to rest. That matters only once nothing that it touches stirs it. Returns whether any piece
// has got a stricter goal.
static bool tighten_goals(world *w)
{
    bool any = false;
    for (uint32_t index = 0; index < w->system.island_count; index++) {
        if (!island_settles(w, index))
            continue;
        FOR_ISLAND_PIECES (k, &w->system, index) {
            if (integrator_error_work(w, k) >
                SETTLING_POWER * w->trial.h * w->model.pieces[k].mass) {
                w->system.pieces[k].goal /= 100;
                any = true;
            }
        }
    }
    return any;
}

static bool has_converged(world *w, const newton_result *r, int iteration)
{
    return r->solved && r->strain_ratio <= 1 && r->residual_ratio <= 1 && r->energy_ratio <= 1 &&
           keeps_energy(w) && contacts_have_settled(w, iteration) && !pins_overshoot(&w->pins);
}

tela_status newton_solve(world *w, newton_result *r)
{
    for (uint32_t k = 0; k < w->model.piece_count; k++) {
        w->system.pieces[k].goal = goal_of(w, k);
        w->forces.damped[k] = false;
        // Momentum correction, contact and loads read the residual; a piece may have none of them.
        w->system.pieces[k].ends_on_coarse = w->sums.pieces[k].is_pinned &&
                                             !w->sums.pieces[k].touches &&
                                             !w->scene->settings.measure_loads;
    }
    double least_residual = INFINITY;
    for (int iteration = 0;; iteration++) {
        w->trial.iteration = iteration;
        if (!integrator_assemble(w))
            return world_out_of_memory(w);
        TIMED(w, solve, TRY(solve(w, &r->solved)));
        integrator_update(w);
        r->strain_ratio = strain_ratio(w);
        r->residual_ratio = residual_ratio(w);
        // Threads that have overshot their law come back with each solve, and a shorter step would
        // only resolve the waves that a long one damps.
        const bool recovers = r->residual_ratio > 1 && r->residual_ratio < least_residual &&
                              iteration + 1 < MAX_STIFFENING_SOLVES;
        least_residual = min_d(least_residual, r->residual_ratio);
        if (r->strain_ratio > (recovers ? REJECT_STIFFENING_RATIO : REJECT_STRAIN_RATIO))
            break;
        if (w->scene->settings.measure_loads && !loads_sum_solve(&w->loads, &w->contact))
            return world_out_of_memory(w);
        TIMED(w, contact, contact_review(&w->contact));
        r->energy_ratio = newton_energy_ratio(w, false);
        if ((iteration + 1 >= MAX_SOLVES && !recovers) ||
            (!tighten_goals(w) && has_converged(w, r, iteration)))
            break;
        for (uint32_t k = 0; k < w->model.piece_count; k++) {
            w->sums.pieces[k].lost = -w->sums.reviewed[k].excess;
            w->forces.damped[k] |= w->sums.reviewed[k].bound_work > allowed_energy(w, k);
            w->sums.pieces[k].stored = w->sums.reviewed[k].energy;
        }
    }
    return TELA_OK;
}
