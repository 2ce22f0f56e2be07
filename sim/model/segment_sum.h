// Sums over a segment, in an order that does not depend on the threads.
#pragma once

#include "sim/model/model_data.h"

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
