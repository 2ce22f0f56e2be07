// The passes of the Evaluation phase, which the host has in each variant of accel/host/simd.h.
#pragma once

#include "sim/forces/forces.h"
#include "solver/pass.h"

// Each is given the `forces` and a chunk of its elements; sweep_turns, a bending_sweep.
#define FORCE_PASSES(X)                                                                            \
    X(find_angles)                                                                                 \
    X(begin_turns)                                                                                 \
    X(sweep_turns)                                                                                 \
    X(evaluate_faces)                                                                              \
    X(assemble_rows)                                                                               \
    X(review_faces)                                                                                \
    X(measure_faces)                                                                               \
    X(sum_bending_energy)                                                                          \
    X(sum_bound_work)                                                                              \
    X(add_bound_damping)                                                                           \
    X(set_rest_turns)                                                                              \
    X(slide_anchors)

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define AS_TASK(name) team_task *name;
typedef struct force_kernels {
    FORCE_PASSES(AS_TASK)
} force_kernels;

#define RUN_FORCES(f, pass, count, context)                                                        \
    system_run((f)->system, #pass, (f)->kernels->pass, groups_of(CHUNK, count), CHUNK, context)
