// The step's own passes. Each is given the `step_sums`.
#pragma once

#include "sim/world/sums.h"

// What is carried on of an acceleration, after a0.
PORTABLE vec3 limited_acceleration(vec3 a, vec3 a0);

// By chunk; see integrator.h.
PASS(guess_rows);
PASS(copy_guess);
PASS(prepare_rows);
PASS(add_solution);
PASS(stop_rows);
PASS(accept_rows);

// The body of a pass over a segment: a thread finds `of_slice` for each slice, and one then adds
// those up in order with `add`, from zero.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define SUM_SEGMENT(m, type, total, slice, of_slice, add)                                          \
    SHARED type of_slices[SEGMENT_SLICES];                                                         \
    const span own_slices = segment_slices(m, GROUP);                                              \
    FOR_EACH (slice, own_slices)                                                                   \
        of_slices[slice - own_slices.first] = of_slice;                                            \
    SYNC();                                                                                        \
    if (THREAD == 0) {                                                                             \
        type all = {0};                                                                            \
        FOR_SPAN (slice, own_slices)                                                               \
            all = add(all, of_slices[slice - own_slices.first]);                                   \
        total = all;                                                                               \
    }
// NOLINTEND(bugprone-macro-parentheses)

// By segment, into the arrays of those names.
PASS(sum_motions);
PASS(sum_energies);
PASS(sum_error_work);
PASS(find_speeds);

// See momentum.h. They go by segment, then by CHUNK islands, and then by chunk.
PASS(find_holds);
PASS(begin_islands);
PASS(sum_momenta);
PASS(finish_islands);
PASS(correct_rows);
PASS(sum_lacking_forces);
PASS(share_lacking_forces);
PASS(shift_accelerations);
