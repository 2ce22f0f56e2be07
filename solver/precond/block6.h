// Rigid motions and the forces on them as 6-vectors, and 6 x 6 blocks, with SIMD along a column.
#pragma once

#include "accel/host/wide.h"
#include "solver/precond/hierarchy.h"

// Laid out by coarse_field, with zeros in the two spare lanes.
typedef real vec6 __attribute__((vector_size(COARSE_FIELDS * REAL_BYTES), may_alias));

typedef struct block6 {
    vec6 column[6];
} block6;

// As much of one as a register holds. The compiler takes a larger vector through memory to scale
// it, so work that treats all lanes alike takes a register at a time.
#define REGISTER_BYTES                                                                             \
    (WIDE_BYTES < COARSE_FIELDS * REAL_BYTES ? WIDE_BYTES : COARSE_FIELDS * REAL_BYTES)
typedef real register6 __attribute__((vector_size(REGISTER_BYTES), may_alias));
#define REGISTER(v, k) (((register6 *)&(v))[k])

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_REGISTERS(k)                                                                           \
    _Pragma("GCC unroll 4") for (size_t k = 0; k < sizeof(vec6) / REGISTER_BYTES; k++)

#define FOR_SIX(k) _Pragma("GCC unroll 6") for (int k = 0; k < 6; k++)
// NOLINTEND(bugprone-macro-parentheses)

INLINE int lane_of(int k)
{
    return k + (k >= 3);
}

// From memory, where a broadcast is a load.
INLINE real element(const vec6 *v, int k)
{
    return ((const real *)v)[lane_of(k)];
}

INLINE real dot6(vec6 a, vec6 b)
{
    const vec6 p = a * b;
    const quad q =
        __builtin_shufflevector(p, p, 0, 1, 2, 3) + __builtin_shufflevector(p, p, 4, 5, 6, 7);
    return q[0] + q[1] + q[2];
}

INLINE vec6 apply6(const block6 *b, const vec6 *v)
{
    vec6 product;
    FOR_REGISTERS (k) {
        register6 c[6];
        FOR_SIX (n)
            c[n] = REGISTER(b->column[n], k);
        REGISTER(product, k) =
            (c[0] * element(v, 0) + c[1] * element(v, 1) + c[2] * element(v, 2)) +
            (c[3] * element(v, 3) + c[4] * element(v, 4) + c[5] * element(v, 5));
    }
    return product;
}

// The sum of each column.
INLINE vec6 sum_columns(const block6 *b)
{
#define PAIRS(x, y)                                                                                \
    (__builtin_shufflevector(x, y, 0, 2, 8, 10, 4, 6, 12, 14) +                                    \
     __builtin_shufflevector(x, y, 1, 3, 9, 11, 5, 7, 13, 15))
    const vec6 *c = b->column, zero = {0};
    const vec6 a = PAIRS(c[0], c[1]), p = PAIRS(c[2], zero), q = PAIRS(c[3], c[4]),
               r = PAIRS(c[5], zero);
    const vec6 linear = PAIRS(a, p), angular = PAIRS(q, r);
    return __builtin_shufflevector(linear, angular, 0, 1, 2, 3, 8, 9, 10, 11) +
           __builtin_shufflevector(linear, angular, 4, 5, 6, 7, 12, 13, 14, 15);
#undef PAIRS
}

// Adds the terms of b' v, which sum_columns then finishes.
INLINE void add_transposed_terms(block6 *terms, const block6 *b, vec6 v)
{
    FOR_SIX (c)
        terms->column[c] += b->column[c] * v;
}

INLINE block6 transposed(const block6 *b)
{
    block6 t = {0};
    FOR_SIX (c)
        FOR_SIX (k)
            t.column[c][lane_of(k)] = element(&b->column[k], c);
    return t;
}

// With d = {dx, dy, dz, 0, ...} from a centre to a point: the motion at the point, (t + w x d, w);
// and the load at the centre, (f, torque + d x f). Each is the other's transpose.
INLINE vec6 shift_motion(vec6 v, vec6 d)
{
    return v +
           __builtin_shufflevector(v, v, 5, 6, 4, 3, 3, 3, 3, 3) *
               __builtin_shufflevector(d, d, 2, 0, 1, 3, 3, 3, 3, 3) -
           __builtin_shufflevector(v, v, 6, 4, 5, 3, 3, 3, 3, 3) *
               __builtin_shufflevector(d, d, 1, 2, 0, 3, 3, 3, 3, 3);
}

INLINE vec6 shift_load(vec6 v, vec6 d)
{
    return v +
           __builtin_shufflevector(d, d, 3, 3, 3, 3, 1, 2, 0, 3) *
               __builtin_shufflevector(v, v, 3, 3, 3, 3, 2, 0, 1, 3) -
           __builtin_shufflevector(d, d, 3, 3, 3, 3, 2, 0, 1, 3) *
               __builtin_shufflevector(v, v, 3, 3, 3, 3, 1, 2, 0, 3);
}

// ---- Cholesky ----------------------------------------------------------------------------------

// A motion that moves no free row has a pivot of rounding errors alone, and those would grow until
// the iteration broke down. So the diagonal is shifted by more than they are, for translations and
// for rotations.
INLINE void shift_diagonal(block6 *b)
{
    real trace[2] = {0, 0};
    FOR_SIX (k)
        trace[k / 3] += element(&b->column[k], k);
    FOR_SIX (k)
        b->column[k][lane_of(k)] += (real)(REAL_BYTES == 4 ? 1e-6 : 1e-14) * trace[k / 3];
}

// Returns L^-T, for b = L L'. A motion with no pivot at all gets no correction.
INLINE block6 inverse_factor(block6 b)
{
    block6 w = {0};
    FOR_SIX (k)
        w.column[k][lane_of(k)] = 1;
    FOR_SIX (k) {
        const real pivot = b.column[k][lane_of(k)];
        const real scale = pivot > (real)1e-36 ? 1 / real_sqrt(pivot) : 0;
        b.column[k] *= scale;
        w.column[k] *= scale;
        FOR_SIX (c) {
            if (c > k) {
                const real factor = b.column[k][lane_of(c)];
                b.column[c] -= factor * b.column[k];
                w.column[c] -= factor * w.column[k];
            }
        }
    }
    return w;
}

// Column c of a b'.
INLINE vec6 times_transposed(const block6 *a, const block6 *b, int c)
{
    vec6 sum = {0};
    FOR_SIX (k)
        FOR_REGISTERS (n)
            REGISTER(sum, n) += REGISTER(a->column[k], n) * element(&b->column[k], c);
    return sum;
}

// ---- Levels ------------------------------------------------------------------------------------

INLINE const level *level_of(const multigrid_job *j)
{
    return &j->hierarchy->levels.items[j->level];
}

INLINE bool is_top(const multigrid_job *j)
{
    return j->level + 1 == j->hierarchy->depth;
}

INLINE span group_of(const level *l, uint32_t size, uint32_t group)
{
    return span_of(group, size, (uint32_t)l->nodes.count);
}

// Runs the task on each group of this many of the level's nodes.
INLINE void for_groups(multigrid_job *j, uint32_t size, team_task *task)
{
    team_for(j->threads, groups_of(size, level_of(j)->nodes.count), task, j);
}

// From galerkin.simd.c and cholesky.simd.c.
team_task VARIANT_OF(mark_constrained);
void VARIANT_OF(multigrid_set_up)(multigrid_job j);
void VARIANT_OF(top_factorize)(const top_factor *f, const level *l);
void VARIANT_OF(top_solve)(const top_factor *f, const level *l);
