// The conjugate gradient's scalars on a device. A group has one segment.
//
// Every group of an island adds up the same sums in the same order, and keeps its own copy of the
// scalars. So none waits for another, and each tells only its own slices.
#ifndef ACCEL_KERNELS_DEVICE_ISLANDS_H
#define ACCEL_KERNELS_DEVICE_ISLANDS_H

#include "accel/kernels/device/transform.h"

#include "accel/kernels/common/scalars.h"

KERNEL(sum_segments)
{
    SHARED real terms[SEGMENT_SLICES];
    ENTER(c);
    const segment s = segments[GROUP];
    FOR_PLACES (place, SEGMENT_SLICES)
        terms[place] = s.first + place < s.end ? sums[s.first + place] : 0;
    SYNC();
    if (THREAD == 0) {
        total sum = 0;
        for (unsigned place = 0; place < SEGMENT_SLICES; place++)
            sum += (total)terms[place];
        segment_scalars(&c, GROUP)[SEGMENT_SUM] = (real)sum;
    }
}

// An island's segments are added up in so many runs, and then those are.
enum { RUNS = 16 };

// Its first piece may have begun before it.
typedef struct run_sums {
    total first_sum, first_goal;
    island_sums rest;
} run_sums;

INLINE run_sums sum_run(const context *c, segment s, unsigned run)
{
    const unsigned length = (s.island_end - s.island_first + RUNS - 1) / RUNS;
    const unsigned first = s.island_first + run * length;
    run_sums all = {0, -1, {0, 0, 0}};
    for (unsigned k = first; k < least_of(first + length, s.island_end); k++) {
        const total sum = (total)segment_scalars(c, k)[SEGMENT_SUM];
        const total goal = (total)(goal_share(c->id) * segment_scalars(c, k)[SEGMENT_GOAL]);
        const bool is_first = all.first_goal < 0;
        all.rest = add_segment(all.rest, is_first ? 0 : sum, is_first ? -1 : goal);
        all.first_sum += is_first ? sum : 0;
        all.first_goal = is_first ? goal : all.first_goal;
    }
    return all;
}

INLINE island_sums sum_runs(LOCAL const run_sums *runs)
{
    island_sums all = {0, 0, 0};
    for (unsigned run = 0; run < RUNS; run++) {
        all = add_segment(all, runs[run].first_sum, runs[run].first_goal);
        all.whole += runs[run].rest.whole;
        all.piece += runs[run].rest.piece;
        all.unmet = runs[run].rest.unmet > all.unmet ? runs[run].rest.unmet : all.unmet;
    }
    return all;
}

KERNEL(update_islands)
{
    SHARED run_sums runs[RUNS];
    SHARED real step;
    SHARED bool is_done;
    ENTER(c);
    const segment s = segments[GROUP];
    FOR_LAST_PLACES (run, RUNS)
        runs[run] = sum_run(&c, s, run);
    if (id != KERNEL_ALPHA && slots[SLOT_TREE_HEIGHT] > SEGMENT_LEVELS && is_solving(&c, GROUP))
        add_upper_motions(&c, s);
    SYNC();
    if (THREAD == 0) {
        step = is_solving(&c, GROUP) ? update_island(segment_scalars(&c, GROUP), sum_runs(runs),
                                                     slots[SLOT_TOLERANCE], id)
                                     : 0;
        is_done = !is_solving(&c, GROUP);
    }
    SYNC();
    FOR_PLACES (place, s.end - s.first)
        set_step(of_slices, s.first + place, step, is_done, id);
}

#endif
