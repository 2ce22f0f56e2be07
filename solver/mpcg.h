// The modified preconditioned conjugate gradient of Baraff and Witkin 1998, whose filter S is an
// orthogonal projection, started from x = z as in Ascher and Boxerman 2003.
//
// Each island runs its own iteration, until every one of its pieces has reached its goal.
#pragma once

#include "solver/precond/precond.h"

typedef struct mpcg_options {
    double tolerance;   // no goal is below this share, squared, of its island's first r' P^-1 r
    bool ignores_goals; // leaves only that
    uint32_t max_iterations;
    uint32_t expected_iterations; // or 0; it says when to ask a device, and changes no result
    bool has_prescribed;          // false saves a product, where z is zero
    precond_id precond;
} mpcg_options;

typedef struct mpcg_result {
    uint32_t iterations; // of the island that took the most
    bool converged;
    bool out_of_memory;
    const char *failure; // NULL, or why a worker failed
} mpcg_result;

// Finds x with S (b - A x) = 0 and (I - S) x = z, and leaves x and b - A x in the system.
mpcg_result mpcg_solve(linear_system *s, const mpcg_options *options);

// The parts of mpcg_solve, which need not wait for their work: all before the first iteration,
// which is false if there is no memory, and one iteration.
bool mpcg_begin(linear_system *s, const mpcg_options *options);
void mpcg_iterate(linear_system *s, precond_id id);
