// The step that is being tried, as forces, constraints and contact see it.
#pragma once

#include "sim/collision/collider_geometry.h"
#include "sim/model/model_data.h"
#include "sim/model/rows.h"
#include "sim/model/state_data.h"
#include "sim/scene/motion.h"

typedef GLOBAL struct trial {
    GLOBAL const struct scene *scene; // only on the host, as are the threads
    GLOBAL struct team *threads;
    GLOBAL const struct model *model;
    GLOBAL struct state *state;
    GLOBAL struct linear_system *system;
    GLOBAL struct collider_geometry *colliders;
    uint32_t collider_count;
    bool may_touch;       // there are colliders, or cloth touches cloth
    vec3 gravity, origin; // the scene's

    instant from, to;
    double h;         // s
    double interval;  // s over which next_v - v comes about; see step/integrator.h
    int iteration;    // of Newton's method, from 0
    bool sewing;      // it is in the first part of the lead-in
    bool rests;       // it is a long one; see step/rest.h
    bool last_resort; // contact may not ask for a shorter one

    // Of the state's attributes:
    GLOBAL const vec3 *x, *v;     // at the start
    GLOBAL vec3 *next_x, *next_v; // the best guess so far: next_x = x + h next_v
    GLOBAL bool *pinned;
} trial;

// ---- A particle's row of the system ------------------------------------------------------------

INLINE vec3 trial_get(const trial *t, reals a, uint32_t particle)
{
    return row_get(a, t->model->rows[particle]);
}

// Holds it, or leaves it free at right angles to a unit normal. `change` is prescribed.
INLINE void trial_constrain(const trial *t, uint32_t particle, vec3 normal, bool held, vec3 change)
{
    row_set_filter(t->system, t->model->rows[particle], normal, held);
    row_set(t->system->prescribed, t->model->rows[particle], change);
    t->state->holds[particle] = held || vec3_dot(normal, normal) > 0 ? HOLD_FILTER : HOLD_NONE;
}

// b += h f
INLINE void trial_add_force(const trial *t, uint32_t particle, vec3 force)
{
    const uint32_t row = t->model->rows[particle];
    row_set(t->system->rhs, row, vec3_mad(row_get(t->system->rhs, row), t->h, force));
}

// A_ii += h^2 scale K, for something outside the cloth that has the stiffness scale K.
INLINE void trial_add_stiffness(const trial *t, uint32_t particle, double scale, sym3 stiffness)
{
    const reals mass = t->system->mass;
    if (t->state->holds[particle] == HOLD_NONE)
        t->state->holds[particle] = HOLD_SPRING;
    for (size_t k = 0; k < SYMMETRIC_FIELDS; k++) {
        const size_t at = sliced(t->model->rows[particle], SYMMETRIC_FIELDS) + k * SLICE;
        real_set(mass, at, real_get(mass, at) + t->h * t->h * scale * stiffness.m[k]);
    }
}
