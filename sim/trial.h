// The step that is being tried. Nothing outside it changes until it is accepted.
#ifndef SIM_TRIAL_H
#define SIM_TRIAL_H

#include "sim/model.h"
#include "solver/system.h"

typedef struct trial {
    const scene *scene;
    const model *model;
    linear_system *system;
    team *threads;

    instant from, to;
    double h;              // s
    bool sewing;           // it is in the first part of the lead-in
    const vec3 *x, *v;     // at the start
    vec3 *next_x, *next_v; // the best guess so far: next_x = x + h next_v
    uint32_t *holder;      // (particles) the pin that has it, counted from 1
    bool *pinned;          // (particles) next_v is given, and no force changes it
} trial;

// ---- One row of the system, whose unknown is a correction to next_v ----------------------------

static inline vec3 fields_get(reals a, size_t at)
{
    return (vec3){real_get(a, at), real_get(a, at + SLICE), real_get(a, at + (size_t)2 * SLICE)};
}

static inline vec3 row_get(reals a, uint32_t row)
{
    return fields_get(a, sliced(row, VECTOR_FIELDS));
}

static inline void fields_set(reals a, size_t at, vec3 value)
{
    real_set(a, at, value.x);
    real_set(a, at + SLICE, value.y);
    real_set(a, at + (size_t)2 * SLICE, value.z);
}

static inline void row_set(reals a, uint32_t row, vec3 value)
{
    fields_set(a, sliced(row, VECTOR_FIELDS), value);
}

// Frees the row, or leaves it free at right angles to a unit normal, or holds it.
static inline void row_set_filter(linear_system *s, uint32_t row, vec3 normal, bool held)
{
    const size_t at = sliced(row, FILTER_FIELDS);
    fields_set(s->filter, at, normal);
    real_set(s->filter, at + (size_t)3 * SLICE, !held);
}

// xx yy zz xy xz yz
typedef struct symmetric {
    double m[SYMMETRIC_FIELDS];
} symmetric;

static inline symmetric symmetric_identity(double s)
{
    return (symmetric){{s, s, s, 0, 0, 0}};
}

// m + s a a'
static inline symmetric symmetric_with_outer(symmetric b, double s, vec3 a)
{
    return (symmetric){{b.m[0] + s * a.x * a.x, b.m[1] + s * a.y * a.y, b.m[2] + s * a.z * a.z,
                        b.m[3] + s * a.x * a.y, b.m[4] + s * a.x * a.z, b.m[5] + s * a.y * a.z}};
}

static inline vec3 symmetric_apply(symmetric b, vec3 a)
{
    return (vec3){b.m[0] * a.x + b.m[3] * a.y + b.m[4] * a.z,
                  b.m[3] * a.x + b.m[1] * a.y + b.m[5] * a.z,
                  b.m[4] * a.x + b.m[5] * a.y + b.m[2] * a.z};
}

static inline void row_add_force(const trial *t, uint32_t row, vec3 force)
{
    row_set(t->system->rhs, row, vec3_mad(row_get(t->system->rhs, row), t->h, force));
}

// For something outside the cloth that resists a move of the row with scale * stiffness, N/m.
static inline void row_add_stiffness(const trial *t, uint32_t row, double scale,
                                     const symmetric *stiffness)
{
    const reals mass = t->system->mass;
    for (size_t k = 0; k < SYMMETRIC_FIELDS; k++) {
        const size_t at = sliced(row, SYMMETRIC_FIELDS) + k * SLICE;
        real_set(mass, at, real_get(mass, at) + t->h * t->h * scale * stiffness->m[k]);
    }
}

#endif
