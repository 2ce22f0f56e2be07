// The state of wrap.c's position-based dynamics.
#pragma once

#include "sim/dress/threading.h"

typedef struct relaxation {
    garment *g;
    const threading_list *threadings;
    const figure *f;
    double speed; // m an iteration, at most

    vec3 *last;             // (vertices) before this iteration
    double *placed_lengths; // (edges)
    uint32_t *limbs;     // (vertices) a bit for each that it is kept outside of, beside the trunk
    uint32_t (*near)[2]; // (vertices) the nearest node of those, and of the trunk

    // For each vertex of the top opening: how high it is held, and the way to it from the trunk's
    // axis.
    double *heights;
    vec3 *bearings;
} relaxation;
