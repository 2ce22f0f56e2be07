// The step's own passes. Each is given the `step_sums`.
#pragma once

#include "sim/model/segment_sum.h"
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

// By segment, into the arrays of those names.
PASS(sum_motions);
PASS(sum_energies);
PASS(sum_error_work);
PASS(find_speeds);

// By chunk of faces.
PASS(find_overloads);

// See momentum.h. They go by segment, then by CHUNK islands, and then by chunk.
PASS(find_holds);
PASS(begin_islands);
PASS(sum_momenta);
PASS(finish_islands);
PASS(correct_rows);
PASS(sum_lacking_forces);
PASS(share_lacking_forces);
PASS(shift_accelerations);
