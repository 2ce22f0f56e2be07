#include "sim/step/momentum.h"

#include "sim/step/passes.h"
#include "solver/pass.h"

// As far as the host can tell without the passes.
static bool all_are_held(const world *w)
{
    bool all = true;
    for (uint32_t k = 0; k < w->model.piece_count; k++)
        all &= w->sums.pieces[k].is_pinned;
    return all;
}

void momentum_correct(world *w)
{
    const linear_system *s = &w->system;
    const uint32_t segments = w->model.segment_count, islands = groups_of(CHUNK, s->island_count);
    if (all_are_held(w))
        return;
    MIRROR_UPDATE(s->mirror, s->pieces, s->piece_count);
    MIRROR_UPDATE(s->mirror, s->islands, s->island_count);
    RUN_ON_SEGMENTS(s, find_holds, segments, &w->sums);
    RUN_PASS(s, begin_islands, islands, &w->sums);
    RUN_ON_SEGMENTS(s, sum_momenta, segments, &w->sums);
    RUN_PASS(s, finish_islands, islands, &w->sums);
    RUN_PASS(s, correct_rows, s->chunks, &w->sums);
}

void momentum_balance_accelerations(world *w)
{
    const linear_system *s = &w->system;
    if (all_are_held(w))
        return;
    RUN_ON_SEGMENTS(s, sum_lacking_forces, w->model.segment_count, &w->sums);
    RUN_PASS(s, share_lacking_forces, groups_of(CHUNK, s->island_count), &w->sums);
    RUN_PASS(s, shift_accelerations, s->chunks, &w->sums);
}
