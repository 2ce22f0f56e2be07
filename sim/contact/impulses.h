// Collision impulses (Bridson, Fedkiw and Anderson 2002): Gauss-Seidel projection of next_x onto a
// half-space  n . sum_k w_k x_k >= d  for each pair that would cross. A point moves by
// lambda n w_k / m_k, which keeps momentum.
#pragma once

#include "sim/contact/common.h"

// Sets next_x and next_v, and flags the particle if that moved it.
static inline void move_particle(const trial *t, uint32_t i, vec3 place, bool *moved)
{
    moved[i] |= !vec3_equal(place, t->next_x[i]);
    t->next_x[i] = place;
    t->next_v[i] = vec3_scale(1 / t->h, vec3_sub(place, t->x[i]));
}

// The pair is clear while  normal . sum of weight x  is at least `least`.
typedef struct half_space {
    contact_point pair;
    double least;
    double mobility;
    double impulse; // N s so far
} half_space;

typedef LIST(half_space) half_space_list;

// A round adds the pairs that cross to those of earlier rounds, and answers them all. It flags the
// particles to test again in `moved`. False if there is no memory.
bool impulses_apply(half_space_list *all, const trial *t, const contact_point_list *crossing,
                    bool *moved);
