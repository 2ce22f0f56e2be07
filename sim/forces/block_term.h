// A term that couples up to four particles, and what it adds to the system.
#pragma once

#include "sim/model/trial.h"

// Particle i gets the force  w_i (force - stiffness * sum_j w_j dx_j),  where dx is from next_x.
// `rocking` is in the matrix alone: a spring of rocking / length^2 between each two particles
// whose weights have one sign.
typedef struct block_term {
    uint32_t particles[4]; // NO_PARTICLE for a collider's points, and for those not used
    double weight[4];
    vec3 force;     // N
    sym3 stiffness; // N/m
    uint64_t key;   // with the particles, it tells the term from all others of its kind
    float rocking;  // N m
    bool on_collider;
} block_term;

// NO_PARTICLE for a point that has no blocks.
INLINE uint32_t term_row(const trial *t, GLOBAL const block_term *s, int k)
{
    return s->particles[k] == NO_PARTICLE || s->weight[k] == 0 ? NO_PARTICLE
                                                               : t->model->rows[s->particles[k]];
}

// In the difference form the diagonal follows from the other blocks, except for the weight that
// lies on a collider. This much of the stiffness is for that, at point i.
INLINE double term_outside_weight(GLOBAL const block_term *s, int i)
{
    double on_cloth = 0;
    for (int k = 0; k < 4; k++)
        on_cloth += s->particles[k] == NO_PARTICLE ? 0 : s->weight[k];
    return s->on_collider ? s->weight[i] * on_cloth : 0;
}

// That, and the force on point i.
INLINE void term_add_to_row(const trial *t, GLOBAL const block_term *s, int i)
{
    trial_add_force(t, s->particles[i], vec3_scale(s->weight[i], s->force));
    if (s->on_collider)
        trial_add_stiffness(t, s->particles[i], term_outside_weight(s, i), s->stiffness);
}

// A_ij += w_i w_j h^2 stiffness
INLINE mat3 term_block(const trial *t, GLOBAL const block_term *s, int i, int j)
{
    const double weight = s->weight[i] * s->weight[j];
    sym3 k = sym3_scale(t->h * t->h * weight, s->stiffness);
    if (weight > 0) {
        const vec3 side = vec3_sub(t->x[s->particles[i]], t->x[s->particles[j]]);
        const double spring = s->rocking / (vec3_dot(side, side) + 1e-12);
        k = sym3_add(k, sym3_identity(-t->h * t->h * spring));
    }
    return sym3_full(k);
}

INLINE void add_to_slot(reals values, size_t slot, uint32_t row, mat3 b)
{
    const size_t first = sliced(slot * SLICE + row % SLICE, BLOCK_FIELDS);
    const double entries[BLOCK_FIELDS] = {b.row[0].x, b.row[0].y, b.row[0].z,
                                          b.row[1].x, b.row[1].y, b.row[1].z,
                                          b.row[2].x, b.row[2].y, b.row[2].z};
    if (HOLDS_DOUBLES(values))
        for (size_t k = 0; k < BLOCK_FIELDS; k++)
            ((GLOBAL double *)values.data)[first + k * SLICE] += entries[k];
    else
        for (size_t k = 0; k < BLOCK_FIELDS; k++)
            ((GLOBAL float *)values.data)[first + k * SLICE] += (float)entries[k];
}

#define NO_SLOT UINT32_MAX

// Where a part has the row's block in that column.
INLINE uint32_t slot_of_column(GLOBAL const sparse_part *part, uint32_t row, uint32_t column)
{
    uint32_t slot = part->start[row / SLICE];
    const uint32_t end = part->start[row / SLICE + 1];
    while (slot < end && part->column[(size_t)slot * SLICE + row % SLICE] != column)
        slot++;
    return slot < end ? slot : NO_SLOT;
}
