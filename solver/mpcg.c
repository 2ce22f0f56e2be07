#include "solver/mpcg.h"

#include "solver/islands.h"
#include "solver/pass.h"
#include "solver/precond/multilevel.h"

// Joins the lists, up to an empty one, since a device replays a whole launch as one graph.
static void launch(linear_system *s, const kernel_list *lists)
{
    kernel_id joined[DEVICE_KERNEL_COUNT];
    uint32_t count = 0;
    for (; lists->kernels; lists++)
        for (uint32_t k = 0; k < lists->count; k++)
            joined[count++] = lists->kernels[k];
    master_launch(s->workers, (kernel_list){joined, count}, s->chunks);
}

#define LAUNCH(s, ...) launch(s, (kernel_list[]){__VA_ARGS__, {0}})

static void send_system(linear_system *s, const mpcg_options *options)
{
    s->slots[SLOT_SEGMENTS] = s->segment_count;
    s->slots[SLOT_TREE_HEIGHT] = options->precond == PRECOND_JACOBI ? 0 : s->tree_height;
    s->slots[SLOT_TOLERANCE] = options->tolerance * options->tolerance;
    RUN_PASS(s, start_slices, groups_of(CHUNK, s->slices), s);
    const buffer_id first = s->mirror            ? BUFFER_SEGMENTS
                            : s->pattern_changed ? BUFFER_BEND_START
                                                 : BUFFER_EDGE_VALUE;
    for (buffer_id id = first; id <= BUFFER_SLOTS; id++)
        if (id != BUFFER_ARM || options->precond != PRECOND_JACOBI)
            master_send(s->workers, id);
}

// Launches `before`, then x += alpha p, r -= alpha A p and P^-1 r, and then the scalar kernel.
static void advance(linear_system *s, const precond *m, const kernel_list before[2], kernel_id last)
{
    if (m->host_apply) {
        LAUNCH(s, before[0], before[1], m->apply);
        m->host_apply(s);
        LAUNCH(s, KERNELS(KERNEL_SUM), {&last, 1});
    } else {
        LAUNCH(s, before[0], before[1], m->apply, {&last, 1});
    }
}

bool mpcg_begin(linear_system *s, const mpcg_options *options)
{
    const precond *m = precond_of(s, options->precond);
    islands_find(s, !options->ignores_goals);
    send_system(s, options);
    if (s->pattern_changed)
        multilevel_forget(s->multilevel);
    s->pattern_changed = false;
    if (m->host_setup && !m->host_setup(s))
        return false;
    kernel_list begin = KERNELS(KERNEL_BEGIN, KERNEL_PRODUCT);
    begin.count -= !options->has_prescribed;
    advance(s, m, (kernel_list[]){m->setup, begin}, KERNEL_START);
    return true;
}

void mpcg_iterate(linear_system *s, precond_id id)
{
    const precond *m = precond_of(s, id);
    advance(s, m, (kernel_list[]){m->direction, KERNELS(KERNEL_PRODUCT, KERNEL_SUM, KERNEL_ALPHA)},
            KERNEL_BETA);
}

// An iteration too many costs its launches, and one too few a wait.
static uint32_t first_run_ahead(const linear_system *s, const mpcg_options *options)
{
    const uint32_t usual = master_run_ahead(s->workers), expected = options->expected_iterations;
    return usual > 1 && expected > 0 ? min_u32(expected - expected / 8 + 1, 8 * usual) : usual;
}

mpcg_result mpcg_solve(linear_system *s, const mpcg_options *options)
{
    mpcg_result result = {.out_of_memory = !mpcg_begin(s, options)};
    uint32_t left = result.out_of_memory ? 0 : options->max_iterations;
    uint32_t ahead = first_run_ahead(s, options);
    do {
        for (uint32_t k = ahead; k > 0 && left > 0 && !system_is_solved(s); k--, left--)
            mpcg_iterate(s, options->precond);
        master_fetch(s->workers, BUFFER_SEGMENT_SCALARS);
        result.failure = master_wait(s->workers);
        ahead = master_run_ahead(s->workers);
    } while (!result.failure && !system_is_solved(s) && left > 0);

    if (!result.failure && !s->mirror) {
        master_fetch(s->workers, BUFFER_SOLUTION);
        master_fetch(s->workers, BUFFER_RESIDUAL);
        result.failure = master_wait(s->workers);
    }
    if (!result.failure && !result.out_of_memory && precond_of(s, options->precond)->host_finish)
        precond_of(s, options->precond)->host_finish(s);
    result.converged = true;
    for (uint32_t k = 0; k < s->island_count; k++) {
        result.iterations =
            max_u32(result.iterations, (uint32_t)island_scalar(s, k, SEGMENT_ITERATIONS));
        result.converged &= island_status(s, k) == ISLAND_CONVERGED;
    }
    return result;
}
