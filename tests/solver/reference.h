// The solver in scalar double precision, written to be read: one piece, and no chunks or workers.
#pragma once

#include "solver/mpcg.h"
#include "tests/solver/problem.h"

typedef struct reference {
    const problem *problem;
    vec3 *x, *r, *p, *work;
    vec3 *coarse; // (slices x 2) a force and a torque, or a translation and a rotation
    double alpha, beta, delta, sum;
    uint32_t iterations;
    bool uses_tree; // for the multilevel preconditioner, as a device does

    block3 *diagonal;
    pool memory;
} reference;

reference reference_make(const problem *p);
void reference_free(reference *ref);

// Does what accel/layout.h says of the kernel, but never stops.
void reference_run(reference *ref, kernel_id id);

// The whole modified PCG, as the textbook has it and not by way of the kernels. Leaves x and r.
// Without the tree it solves the coarse system exactly, as the cycle does up to MAX_TOP_NODES
// slices.
mpcg_result reference_solve(reference *ref, const mpcg_options *options, double goal);
