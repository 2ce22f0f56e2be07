// The true blocks of one hinge; see creases.h.
#pragma once

#include "sim/forces/forces.h"
#include "sim/model/rows.h"

// A_ij += weight (gradient_i gradient_j' - slope_i slope_j I)
typedef struct crease_term {
    uint32_t rows[4]; // the ends of the edge, then the two wings
    vec3 gradient[4];
    double slopes[4];
    double weight;
} crease_term;

INLINE uint32_t hinge_row(const forces *f, uint32_t index, size_t k)
{
    return f->hinges.indices[sliced(index, HINGE_PARTICLES) + k * SLICE];
}

INLINE double hinge_value(const forces *f, uint32_t index, size_t k)
{
    return real_get(f->hinges.fields, sliced(index, HINGE_FIELDS) + k * SLICE);
}

// As of forces_evaluate.
INLINE bool hinge_is_crease(const forces *f, uint32_t index)
{
    return real_get(f->creases, index) < 0;
}

// Once the points have the solve's change, the guess that it started from lies `back` = h behind.
INLINE crease_term crease_at(const forces *f, uint32_t index, double back)
{
    crease_term c = {0};
    vec3 x[4];
    for (size_t k = 0; k < 4; k++) {
        c.rows[k] = hinge_row(f, index, k);
        c.slopes[k] = real_get(f->slopes, (size_t)4 * index + k);
        x[k] = f->points[c.rows[k]].position;
        if (back > 0)
            x[k] = vec3_mad(x[k], -back, row_get(f->system->solution, c.rows[k]));
    }
    c.weight = system_bend_scale(f->system, c.rows[0]) * hinge_value(f, index, HINGE_BOUND);
    const double least = hinge_value(f, index, HINGE_MIN_AREA);
    const vec3 edge = vec3_sub(x[1], x[0]);
    const double squared = max_d(vec3_dot(edge, edge), 1e-30);
    for (int k = 0; k < 2; k++) {
        const vec3 wing = vec3_sub(x[2 + k], x[0]);
        const vec3 normal = vec3_cross(edge, wing);
        const double along = vec3_dot(wing, edge) / squared;
        const vec3 lift = vec3_scale(
            (k ? -1 : 1) * sqrt(squared) / max_d(vec3_dot(normal, normal), least), normal);
        c.gradient[0] = vec3_mad(c.gradient[0], along - 1, lift);
        c.gradient[1] = vec3_mad(c.gradient[1], -along, lift);
        c.gradient[2 + k] = lift;
    }
    return c;
}

INLINE mat3 crease_block(const crease_term *c, int i, int j)
{
    const vec3 own = c->gradient[i], other = c->gradient[j];
    mat3 b = {{vec3_scale(own.x, other), vec3_scale(own.y, other), vec3_scale(own.z, other)}};
    const double bound = c->slopes[i] * c->slopes[j];
    b.row[0].x -= bound;
    b.row[1].y -= bound;
    b.row[2].z -= bound;
    for (int k = 0; k < 3; k++)
        b.row[k] = vec3_scale(c->weight, b.row[k]);
    return b;
}

// ---- Its part in false_inertia.h ---------------------------------------------------------------

INLINE uint32_t crease_piece(const forces *f, const crease_term *c)
{
    return f->system->slice_piece[c->rows[0] / SLICE];
}

// What the true blocks change in B v, at one of its particles.
INLINE vec3 crease_impulse(const forces *f, const crease_term *c, int i)
{
    vec3 flat = {0, 0, 0};
    double rate = 0;
    for (size_t k = 0; k < 4; k++) {
        const size_t at = (size_t)4 * c->rows[k];
        const vec3 v = {real_get(f->velocities, at), real_get(f->velocities, at + 1),
                        real_get(f->velocities, at + 2)};
        flat = vec3_mad(flat, c->weight * c->slopes[k], v);
        rate += c->weight * vec3_dot(c->gradient[k], v);
    }
    return vec3_mad(vec3_scale(rate, c->gradient[i]), -c->slopes[i], flat);
}

INLINE void crease_damp(const forces *f, const crease_term *c, int i)
{
    const reals rhs = f->system->rhs;
    if (f->damped[crease_piece(f, c)])
        row_set(rhs, c->rows[i], vec3_sub(row_get(rhs, c->rows[i]), crease_impulse(f, c, i)));
}

INLINE double crease_work(const forces *f, const crease_term *c)
{
    double work = 0;
    for (int k = 0; k < 4 && !f->damped[crease_piece(f, c)]; k++)
        work -= vec3_dot(crease_impulse(f, c, k), row_get(f->system->solution, c->rows[k]));
    return work;
}
