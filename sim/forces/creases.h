// True bending blocks for stiff creases.
//
// The constant bound k c c' (x) I of bending.c resists rigid turning of a hinge that is folded by
// theta, as an inertia of h (h + damping) k 2 (1 - cos theta) would. Where that is too much, the
// hinge gets its Gauss-Newton block k (grad theta) (grad theta)' instead.
#pragma once

#include "sim/forces/dynamic_blocks.h"
#include "sim/forces/forces.h"

typedef struct crease_list {
    _Alignas(64) LIST(crease_term) terms;
    bool failed;
} crease_list;

// After forces_evaluate. False if there is no memory.
bool creases_add_terms(forces *f, dynamic_blocks *blocks);
