// The multigrid cycle: a forward sweep of block Gauss-Seidel, the next level's correction, and a
// backward sweep, which keeps it symmetric. Between groups of nodes the sweeps are Jacobi's.
#include "solver/precond/block6.h"

// Aggregates that move rigidly are too stiff, so their correction falls short.
#define OVERCORRECTION 1.3

// These two sum A_ij x_j over a run of a row's blocks, or of its mirrors.
INLINE vec6 lower_product(const level *l, uint32_t first, uint32_t end, const vec6 *x)
{
    vec6 sum = {0};
    for (uint32_t at = first; at < end; at++)
        sum += apply6((const block6 *)l->blocks + at, &x[l->columns.items[at]]);
    return sum;
}

INLINE vec6 upper_product(const level *l, uint32_t first, uint32_t end, const vec6 *x)
{
    if (first == end)
        return (vec6){0};
    block6 terms = {0};
    for (const upper_block *m = l->mirrors.items + first; m < l->mirrors.items + end; m++)
        add_transposed_terms(&terms, (const block6 *)l->blocks + m->block, x[m->column]);
    return sum_columns(&terms);
}

INLINE vec6 divide_by_diagonal(const level *l, const node *n, vec6 r)
{
    return apply6((const block6 *)l->blocks + diagonal_of(n), &r);
}

INLINE void prefetch_row(const level *l, const node *n)
{
    for (uint32_t at = diagonal_of(n); at < n->lower.end; at++)
        prefetch((const block6 *)l->blocks + at, sizeof(block6));
}

INLINE vec6 *coarse_of(const multigrid_job *j, const node *n)
{
    return (vec6 *)j->system->coarse.data + n->children.first;
}

// Level 0 takes its right-hand side from the workers' buffer, and leaves its solution there.
static void take_residual(const multigrid_job *j, span nodes)
{
    const level *l = level_of(j);
    for (uint32_t k = nodes.first; j->level == 0 && k < nodes.end; k++)
        ((vec6 *)l->rhs)[k] = *coarse_of(j, &l->nodes.items[k]) * (vec6){1, 1, 1, 0, 1, 1, 1, 0};
}

static void give_correction(const multigrid_job *j, span nodes)
{
    const level *l = level_of(j);
    for (uint32_t k = nodes.first; j->level == 0 && k < nodes.end; k++) {
        const node *n = &l->nodes.items[k];
        const vec6 x = ((const vec6 *)l->solution)[k];
        ((real *)j->system->sums.data)[n->children.first] =
            (*coarse_of(j, n))[COARSE_SUM] + dot6(((const vec6 *)l->rhs)[k], x);
        *coarse_of(j, n) = x;
    }
}

// From x = 0. The residual is then what the sweep has not seen. The group's own share of that is
// taken while its blocks are in the cache, and waits in `solution`.
static void sweep_forward(void *context, uint32_t group)
{
    const level l = *level_of(context);
    const span nodes = group_of(&l, GROUP_NODES, group);
    const vec6 *rhs = l.rhs;
    vec6 *x = l.smoothed, *residual = l.solution;
    take_residual(context, nodes);
    FOR_SPAN (k, nodes) {
        const node *n = &l.nodes.items[k];
        prefetch_row(&l, n);
        x[k] = divide_by_diagonal(&l, n,
                                  rhs[k] - lower_product(&l, n->lower.first, n->lower.outside, x));
    }
    FOR_SPAN (k, nodes)
        residual[k] =
            -upper_product(&l, l.nodes.items[k].upper.first, l.nodes.items[k].upper.outside, x);
}

// It goes by the parents.
static void restrict_residual(void *context, uint32_t group)
{
    const level *l = level_of(context), fine = l[-1];
    const vec6 *residual = fine.solution, *offsets = fine.offsets;
    FOR_SPAN (k, group_of(l, GROUP_NODES / BRANCH, group)) {
        vec6 sum = {0};
        FOR_SPAN (child, l->nodes.items[k].children) {
            const node *n = &fine.nodes.items[child];
            sum +=
                shift_load(residual[child] -
                               lower_product(&fine, n->lower.outside, n->lower.end, fine.smoothed) -
                               upper_product(&fine, n->upper.outside, n->upper.end, fine.smoothed),
                           offsets[child]);
        }
        ((vec6 *)l->rhs)[k] = sum;
    }
}

// The forward sweep's result, plus the next level's correction.
INLINE vec6 corrected(const level *l, const vec6 *above, uint32_t k)
{
    const vec6 motion =
        shift_motion(above[l->nodes.items[k].parent], ((const vec6 *)l->offsets)[k]);
    return ((const vec6 *)l->smoothed)[k] + (real)OVERCORRECTION * motion;
}

INLINE vec6 outside_product(const level *l, const vec6 *above, const node *n)
{
    const block6 *blocks = l->blocks;
    vec6 sum = {0};
    for (uint32_t at = n->lower.outside; at < n->lower.end; at++) {
        const vec6 x = corrected(l, above, l->columns.items[at]);
        sum += apply6(blocks + at, &x);
    }
    if (n->upper.outside == n->upper.end)
        return sum;
    block6 terms = {0};
    for (const upper_block *m = l->mirrors.items + n->upper.outside;
         m < l->mirrors.items + n->upper.end; m++)
        add_transposed_terms(&terms, blocks + m->block, corrected(l, above, m->column));
    return sum + sum_columns(&terms);
}

// What does not wait for the sweep comes first, in the order of memory.
static void sweep_backward(void *context, uint32_t group)
{
    const level l = *level_of(context);
    const span nodes = group_of(&l, GROUP_NODES, group);
    const vec6 *rhs = l.rhs, *above = level_of(context)[1].solution;
    vec6 *x = l.solution, r[GROUP_NODES];
    FOR_SPAN (k, nodes)
        x[k] = corrected(&l, above, k);
    FOR_SPAN (k, nodes) {
        const node *n = &l.nodes.items[k];
        prefetch_row(&l, n);
        r[k - nodes.first] = rhs[k] - lower_product(&l, n->lower.first, n->lower.outside, x) -
                             outside_product(&l, above, n);
    }
    for (uint32_t k = nodes.end; k-- > nodes.first;) {
        const node *n = &l.nodes.items[k];
        x[k] = divide_by_diagonal(
            &l, n, r[k - nodes.first] - upper_product(&l, n->upper.first, n->upper.outside, x));
    }
    give_correction(context, nodes);
}

static void cycle(multigrid_job j)
{
    const level *l = level_of(&j);
    if (is_top(&j)) {
        const span all = {0, (uint32_t)l->nodes.count};
        take_residual(&j, all);
        VARIANT_OF(top_solve)(&j.hierarchy->top, l);
        give_correction(&j, all);
        return;
    }
    multigrid_job above = j;
    above.level++;
    for_groups(&j, GROUP_NODES, sweep_forward);
    for_groups(&above, GROUP_NODES / BRANCH, restrict_residual);
    cycle(above);
    for_groups(&j, GROUP_NODES, sweep_backward);
}

// x += Z y, without the overcorrection.
static void add_to_solution(multigrid_job j, size_t slice)
{
    const linear_system *s = j.system;
    const vec6 y = ((const vec6 *)level_of(&j)->solution)[j.graph->node[slice]] *
                   (real)(is_top(&j) ? 1 : 1 / OVERCORRECTION);
    const wide3 shift = {splat(y[0]), splat(y[1]), splat(y[2])};
    const wide3 turn = {splat(y[4]), splat(y[5]), splat(y[6])};
    FOR_SLICE_ROWS (row, slice) {
        const wide3 arm = load3((const real *)s->arms.data + sliced(row, VECTOR_FIELDS));
        const real *filter = (const real *)s->filter.data + sliced(row, FILTER_FIELDS);
        real *x = (real *)s->solution.data + sliced(row, VECTOR_FIELDS);
        store3(x, add3(load3(x), filtered(filter, add3(shift, cross3(turn, arm)))));
    }
}

const multigrid_kernels VARIANT_OF(multigrid) = {
    VARIANT_OF(mark_constrained), VARIANT_OF(multigrid_set_up), cycle, add_to_solution};
