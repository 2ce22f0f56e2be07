// The conjugate gradient's scalar recurrences and stopping test, for the host and the devices
// alike.
//
// The includer defines INLINE, GLOBAL, `real` and `total`, the type of a sum.
#ifndef ACCEL_KERNELS_COMMON_SCALARS_H
#define ACCEL_KERNELS_COMMON_SCALARS_H

#include "accel/layout.h"

// Of an island's segments, taken in order from zero.
typedef struct island_sums {
    total whole, piece;
    total unmet; // the greatest sum of a piece that is short of its goal
} island_sums;

// A solve is skipped only if it starts well within its goals. One iteration takes most of a smooth
// error, which would otherwise act unchecked from step to step.
INLINE real goal_share(unsigned id)
{
    return id == KERNEL_START ? (real)1 / 128 : 1;
}

// A piece's share of r' P^-1 r can be negative, where it is coupled to others.
INLINE island_sums add_segment(island_sums s, total sum, total goal)
{
    s.piece += sum;
    if (goal >= 0) {
        if (fabs(s.piece) > goal && fabs(s.piece) > s.unmet)
            s.unmet = fabs(s.piece);
        s.whole += s.piece;
        s.piece = 0;
    }
    return s;
}

// Of one that is still being solved, by segment_field. Returns alpha or beta.
INLINE real update_island(GLOBAL real *island, island_sums s, total tolerance, unsigned id)
{
    const total delta = (total)island[SEGMENT_DELTA], sum = s.whole;
    const real least = id == KERNEL_START ? (real)(tolerance * sum) : island[SEGMENT_FLOOR];
    const bool is_finite = sum - sum == 0;
    island[SEGMENT_FLOOR] = least;
    if (id == KERNEL_BETA)
        island[SEGMENT_ITERATIONS] += 1;
    if (id != KERNEL_ALPHA)
        island[SEGMENT_DELTA] = (real)sum;
    if (id != KERNEL_ALPHA && is_finite && (s.unmet == 0 || s.unmet <= (total)least))
        island[SEGMENT_STATUS] = ISLAND_CONVERGED;
    else if (!(sum > 0 && is_finite))
        island[SEGMENT_STATUS] = ISLAND_BROKE_DOWN;
    else if (id != KERNEL_START)
        return (real)(id == KERNEL_ALPHA ? delta / sum : sum / delta);
    return 0;
}

INLINE void set_step(GLOBAL real *of_slices, size_t slice, real step, bool is_done, unsigned id)
{
    GLOBAL real *own = of_slices + slice * SLICE_FIELDS;
    own[id == KERNEL_ALPHA ? SLICE_ALPHA : SLICE_BETA] = step;
    own[SLICE_DONE] = is_done ? 1 : 0;
}

#endif
