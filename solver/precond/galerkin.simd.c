// The multigrid's matrices, by Galerkin products: Z' A Z on level 0, and T' A T above, where T
// gives a node's children its rigid motion. Each task writes only its own rows.
#include "solver/precond/block6.h"

#include <string.h>

enum { TASK_NODES = 16 };

void VARIANT_OF(mark_constrained)(void *context, uint32_t chunk)
{
    const multigrid_job *j = context;
    FOR_SLICES (slice, chunk) {
        const real *f = (const real *)j->system->filter.data + sliced(slice * SLICE, FILTER_FIELDS);
        unsigned bits = 0;
        for (unsigned k = 0; k < SLICE; k++)
            bits |= (unsigned)((f[k] != 0) | (f[SLICE + k] != 0) | (f[2 * SLICE + k] != 0) |
                               (f[3 * SLICE + k] == 0))
                    << k;
        j->graph->constrained[slice] = (uint16_t)bits;
    }
}

enum { HINTS = 128 };

// A node's row of blocks. A direct-mapped cache spares the search for a column.
typedef struct block_row {
    block6 *blocks;
    const uint32_t *columns;
    const uint32_t *hints;
} block_row;

INLINE block_row begin_row(const level *l, const node *n, uint32_t hints[HINTS])
{
    const block_row r = {(block6 *)l->blocks + diagonal_of(n), l->columns.items + diagonal_of(n),
                         hints};
    for (uint32_t k = n->lower.end - diagonal_of(n); k-- > 0;) {
        FOR_SIX (c)
            r.blocks[k].column[c] = (vec6){0};
        hints[r.columns[k] % HINTS] = k;
    }
    return r;
}

INLINE block6 *find_block(const block_row *r, uint32_t column)
{
    size_t k = r->hints[column % HINTS];
    while (r->columns[k] != column)
        k++;
    return &r->blocks[k];
}

// b += [u] [ I  -[a]x ], where u is a 6 x 3 matrix; in the rows of register k.
INLINE void add_rigid(block6 *b, size_t k, const register6 u[3], real x, real y, real z)
{
    FOR_THREE (c)
        REGISTER(b->column[c], k) += u[c];
    REGISTER(b->column[3], k) = REGISTER(b->column[3], k) + y * u[2] - z * u[1];
    REGISTER(b->column[4], k) = REGISTER(b->column[4], k) + z * u[0] - x * u[2];
    REGISTER(b->column[5], k) = REGISTER(b->column[5], k) + x * u[1] - y * u[0];
}

// ---- Level 0 -----------------------------------------------------------------------------------

// Both ends of most entries are free rows of one slice. Those are summed across the rows, in the
// difference form; the rest, one at a time. For row i, with T and R of 3 x 3,
//
//   (A Z)_i = [T  R - T [a_i]x] + sum_rest A_ij Z_j
//   T = mass_i - sum_rest A_ij       R = -sum_inner A_ij [a_j - a_i]x
typedef struct slice_work {
    const real *arms, *filter, *mass;
    const sparse_part *parts;
    const uint16_t *constrained;
    const uint32_t *node;
    size_t slice;
    real bend_scale;
    vec6 (*modes)[3]; // (SLICE) the rows of Z_i
    block_row row;
} slice_work;

// By columns.
typedef struct row_sums {
    wide3 translation[3], rotation[3];
} row_sums;

INLINE wide3 unit3(size_t axis)
{
    return (wide3){splat(axis == 0 ? 1 : 0), splat(axis == 1 ? 1 : 0), splat(axis == 2 ? 1 : 0)};
}

// Of the lanes from `row` on.
INLINE wide3 filter_rows(const slice_work *w, size_t row, wide3 v)
{
    return filtered(w->filter + sliced(row, FILTER_FIELDS), v);
}

INLINE void find_modes(const slice_work *w, size_t row)
{
    const wide3 arm = load3(w->arms + sliced(row, VECTOR_FIELDS));
    for (size_t k = 0; k < 3; k++) {
        const wide3 free = filter_rows(w, row, unit3(k));
        quad *modes = (quad *)&w->modes[row % SLICE][k];
        store_quads(modes, 6, (wide4){.xyz = free});
        store_quads(modes + 1, 6, (wide4){.xyz = cross3(arm, free)});
    }
}

// Adds Z_i' A_ij Z_j to its block.
INLINE void add_entry(const slice_work *w, part_id id, const real *value, const vec6 modes[3],
                      size_t column)
{
    const bool is_constrained = w->constrained[column / SLICE] >> column % SLICE & 1;
    const real *f = w->filter + sliced(column, FILTER_FIELDS);
    if (is_constrained && f[(size_t)3 * SLICE] == 0)
        return;
    const real *a = w->arms + sliced(column, VECTOR_FIELDS);
    block6 *block = find_block(&w->row, w->node[column / SLICE]);
    FOR_REGISTERS (n) {
        const register6 z[3] = {REGISTER(modes[0], n), REGISTER(modes[1], n),
                                REGISTER(modes[2], n)};
        register6 u[3];
        FOR_THREE (k)
            u[k] = id == PART_BEND ? z[k] * (w->bend_scale * value[0])
                                   : z[0] * value[k * SLICE] + z[1] * value[(3 + k) * SLICE] +
                                         z[2] * value[(6 + k) * SLICE];
        if (is_constrained) {
            const register6 along = u[0] * f[0] + u[1] * f[SLICE] + u[2] * f[(size_t)2 * SLICE];
            FOR_THREE (k)
                u[k] -= along * f[k * SLICE];
        }
        add_rigid(block, n, u, a[0], a[SLICE], a[(size_t)2 * SLICE]);
    }
}

// Adds -B [d]x, by columns.
INLINE void add_turn(wide3 sum[3], const wide3 b[3], wide3 d)
{
    sum[0] = mad3(mad3(sum[0], d.y, b[2]), -d.z, b[1]);
    sum[1] = mad3(mad3(sum[1], d.z, b[0]), -d.x, b[2]);
    sum[2] = mad3(mad3(sum[2], d.x, b[1]), -d.y, b[0]);
}

INLINE void add_part(const slice_work *w, part_id id, size_t row, wide3 arm, row_sums *sums)
{
    const sparse_part part = w->parts[id];
    const real *arms = w->arms + sliced(w->slice * SLICE, VECTOR_FIELDS);
    const wide_index rows = lane_numbers() + (uint32_t)row;
    const wide_index free = ~(w->constrained[w->slice] | (wide_index){0});
    for (size_t slot = part.start[w->slice]; slot < part.start[w->slice + 1]; slot++) {
        const uint32_t *column = part.column + slot * SLICE + row % SLICE;
        const real *value =
            (const real *)part.value.data + slot * part_fields(id) * SLICE + row % SLICE;
        const wide_index columns = *(const wide_index *)column, places = columns % SLICE;
        const wide_mask inner =
            widen((columns == rows) | ((columns / SLICE == rows / SLICE) &
                                       ((free >> places & free >> rows % SLICE & 1) != 0)));
        const wide3 d = sub3((wide3){look_up(arms, places), look_up(arms + SLICE, places),
                                     look_up(arms + (size_t)2 * SLICE, places)},
                             arm);
        wide3 b[3];
        FOR_THREE (k)
            b[k] = id == PART_BEND
                       ? scale3(w->bend_scale * field(value, 0), unit3(k))
                       : (wide3){field(value, k), field(value, 3 + k), field(value, 6 + k)};
        const wide is_inner = pick(inner, splat(1), splat(0));
        add_turn(sums->rotation, b, scale3(is_inner, d));
        FOR_THREE (k)
            sums->translation[k] = mad3(sums->translation[k], is_inner - 1, b[k]);
        FOR_BITS (lane, mask_bits(~inner & widen(columns / SLICE <= rows / SLICE)))
            add_entry(w, id, value + lane, w->modes[row % SLICE + lane], column[lane]);
    }
}

// Adds Z_i' (A Z)_i to the diagonal block, but for the sum over the rest.
INLINE void add_rows(const slice_work *w, size_t row)
{
    const wide3 arm = load3(w->arms + sliced(row, VECTOR_FIELDS));
    const wide_symmetric m = load_symmetric(w->mass + sliced(row, SYMMETRIC_FIELDS));
    row_sums sums = {.translation = {{m.xx, m.xy, m.xz}, {m.xy, m.yy, m.yz}, {m.xz, m.yz, m.zz}}};
    add_part(w, PART_EDGE, row, arm, &sums);
    add_part(w, PART_BEND, row, arm, &sums);
    add_part(w, PART_DYNAMIC, row, arm, &sums);
    wide3 t[3];
    FOR_THREE (k) { // T S
        const wide3 free = filter_rows(w, row, unit3(k));
        t[k] = mad3(mad3(scale3(free.x, sums.translation[0]), free.y, sums.translation[1]), free.z,
                    sums.translation[2]);
    }
    add_turn(sums.rotation, t, arm);
    FOR_SIX (c) {
        const wide3 force = filter_rows(w, row, c < 3 ? t[c] : sums.rotation[c - 3]);
        quad *column = (quad *)&w->row.blocks[0].column[c];
        column[0] += sum_lanes((wide4){.xyz = force});
        column[1] += sum_lanes((wide4){.xyz = cross3(arm, force)});
    }
}

static void project_slices(void *context, uint32_t group)
{
    const multigrid_job *j = context;
    const level *l = level_of(j);
    const linear_system *s = j->system;
    uint32_t hints[HINTS];
    vec6 modes[SLICE][3];
    FOR_SPAN (k, group_of(l, TASK_NODES, group)) {
        node *n = &l->nodes.items[k];
        const size_t slice = n->children.first;
        const slice_work w = {s->arms.data,
                              s->filter.data,
                              s->mass.data,
                              s->parts,
                              j->graph->constrained,
                              j->graph->node,
                              slice,
                              (real)system_bend_scale(s, slice * SLICE),
                              modes,
                              begin_row(l, n, hints)};
        memcpy(n->centre, s->centres[slice], sizeof n->centre);
        FOR_SLICE_ROWS (row, slice) {
            find_modes(&w, row);
            add_rows(&w, row);
        }
    }
}

// ---- The levels above --------------------------------------------------------------------------

static void place_nodes(void *context, uint32_t group)
{
    const level *l = level_of(context), *fine = l - 1;
    const span nodes = group_of(l, TASK_NODES * BRANCH, group);
    for (node *n = l->nodes.items + nodes.first; n < l->nodes.items + nodes.end; n++) {
        const span children = n->children;
        for (int axis = 0; axis < 3; axis++) {
            double sum = 0;
            for (uint32_t k = children.first; k < children.end; k++)
                sum += fine->nodes.items[k].centre[axis];
            n->centre[axis] = sum / (children.end - children.first);
        }
        for (uint32_t k = children.first; k < children.end; k++) {
            const double *c = fine->nodes.items[k].centre;
            ((vec6 *)fine->offsets)[k] =
                (vec6){(real)(c[0] - n->centre[0]), (real)(c[1] - n->centre[1]),
                       (real)(c[2] - n->centre[2])};
        }
    }
}

// Adds T_i' A_ij T_j for j <= i. A pair of siblings stands for its mirror image too, so it counts
// twice in a block that is then made symmetric.
INLINE void add_child(const level *fine, uint32_t child, const block_row *own)
{
    const node *n = &fine->nodes.items[child];
    const vec6 *offsets = fine->offsets;
    for (uint32_t at = diagonal_of(n); at < n->lower.end; at++) {
        const uint32_t column = fine->columns.items[at], parent = fine->nodes.items[column].parent;
        const real weight = parent == n->parent && column != child ? 2 : 1;
        block6 *target = find_block(own, parent);
        const vec6 *d = &offsets[column];
        vec6 u[6];
        FOR_SIX (c)
            u[c] =
                weight * shift_load(((const block6 *)fine->blocks)[at].column[c], offsets[child]);
        FOR_THREE (c)
            target->column[3 + c] += u[3 + c];
        FOR_REGISTERS (k)
            add_rigid(target, k,
                      (register6[3]){REGISTER(u[0], k), REGISTER(u[1], k), REGISTER(u[2], k)},
                      element(d, 0), element(d, 1), element(d, 2));
    }
}

static void invert(block6 *b)
{
    shift_diagonal(b);
    const block6 w = inverse_factor(*b);
    FOR_SIX (c)
        b->column[c] = times_transposed(&w, &w, c);
}

static void project_nodes(void *context, uint32_t group)
{
    const level *l = level_of(context), *fine = l - 1;
    uint32_t hints[HINTS];
    FOR_SPAN (k, group_of(l, TASK_NODES, group)) {
        const node *n = &l->nodes.items[k];
        const block_row own = begin_row(l, n, hints);
        FOR_SPAN (child, n->children) {
            add_child(fine, child, &own);
            invert((block6 *)fine->blocks + diagonal_of(&fine->nodes.items[child]));
        }
        const block6 image = transposed(own.blocks);
        FOR_SIX (c)
            own.blocks->column[c] = (own.blocks->column[c] + image.column[c]) / 2;
    }
}

void VARIANT_OF(multigrid_set_up)(multigrid_job j)
{
    for_groups(&j, TASK_NODES, project_slices);
    while (!is_top(&j)) {
        j.level++;
        for_groups(&j, TASK_NODES * BRANCH, place_nodes);
        for_groups(&j, TASK_NODES, project_nodes);
    }
    VARIANT_OF(top_factorize)(&j.hierarchy->top, level_of(&j));
}
