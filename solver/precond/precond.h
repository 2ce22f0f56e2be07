// A preconditioner P, as the kernels that it adds to the conjugate gradient. Each is fused with a
// vector update, and P^-1 includes the filter: it takes S r to a vector in the range of S.
#pragma once

#include "solver/system.h"

// The bytes that it adds to an iteration.
typedef struct precond_size {
    size_t working_set, traffic;
} precond_size;

typedef struct precond {
    precond_size (*size)(const linear_system *s); // once it has been set up
    kernel_list setup;
    kernel_list apply;     // x += alpha p, r -= alpha A p; applies P^-1 and sums r' P^-1 r
    kernel_list direction; // p = P^-1 r + beta p

    // The part that runs on the host, if there is one. The first is false if there is no memory,
    // the second finishes what `apply` began, and the last serves `ends_on_coarse`.
    bool (*host_setup)(linear_system *s);
    void (*host_apply)(linear_system *s);
    void (*host_finish)(linear_system *s);
} precond;

typedef enum precond_id { PRECOND_JACOBI, PRECOND_MULTILEVEL, PRECOND_COUNT } precond_id;

extern const precond jacobi_precond, multilevel_precond, hierarchical_precond;

static inline const precond *precond_of(const linear_system *s, precond_id id)
{
    return id == PRECOND_JACOBI           ? &jacobi_precond
           : master_has_trees(s->workers) ? &hierarchical_precond
                                          : &multilevel_precond;
}
