#include "sim/step/rest.h"

#include "sim/step/integrator.h"
#include "sim/step/passes.h"
#include "sim/step/tolerances.h"
#include "solver/pass.h"

static double rest_speed(const piece_sums *p)
{
    return p->touches ? REST_SPEED : FREE_REST_SPEED;
}

static bool is_slow(world *w, const vec3 *v, double leeway)
{
    w->sums.measured_velocities = v;
    RUN_ON_SEGMENTS(&w->system, find_speeds, w->model.segment_count, &w->sums);
    FETCH_NOW(&w->system, w->sums.speeds, w->model.segment_count);
    for (uint32_t k = 0; k < w->model.segment_count; k++) {
        const double speed = leeway * rest_speed(&w->sums.pieces[w->model.segment_piece[k]]);
        if (!(w->sums.speeds[k] < speed * speed))
            return false;
    }
    return true;
}

// At each of the usual steps' ends, since a collider may go and come back.
static bool colliders_are_still(const world *w)
{
    const double steps = ceil(1 / (w->scene->settings.fps * LONGEST_STEP) - 1e-6);
    for (size_t k = 0; k < w->scene->colliders.count; k++) {
        const state *s = &w->state;
        const pose first = collider_pose(s, w->scene, k, state_instant(s, w->scene, 0));
        for (int step = 1; step <= (int)steps; step++) {
            const pose now =
                collider_pose(s, w->scene, k, state_instant(s, w->scene, step / steps));
            if (!pose_equal(&first, &now) || s->colliders.items[k].mesh.deforms)
                return false;
        }
    }
    return true;
}

double rest_step(world *w)
{
    const state *s = &w->state;
    if (w->scene->settings.substeps > 0 || s->last_step == 0 || state_is_sewing(s, w->scene) ||
        contact_is_crossed(&w->contact))
        return 0;
    integrator_measure_pieces(w);
    for (const piece_sums *p = w->sums.pieces; p < w->sums.pieces + w->model.piece_count; p++)
        if (p->kinetic > rest_speed(p) * rest_speed(p))
            return 0;
    if (!is_slow(w, s->v, 1) || !colliders_are_still(w))
        return 0;
    double h = LONGEST_REST_STEP;
    for (const piece *p = w->model.pieces; p < w->model.pieces + w->model.piece_count; p++)
        while (!w->system.is_double && h > LONGEST_STEP &&
               h * (h + p->damping) * p->stiffness > MAX_SINGLE_STIFFNESS)
            h *= 0.8;
    return h > LONGEST_STEP ? h : 0;
}

// Twice the speed passes, or a swing just above it would never get the damping of a long step.
bool rest_goes_on(world *w)
{
    return is_slow(w, w->trial.next_v, 2);
}
