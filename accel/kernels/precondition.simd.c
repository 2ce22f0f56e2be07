// Sets up the preconditioner: block Jacobi on the rows, and on each level of aggregates.
#include "accel/kernels/buffers.h"

// Sums of blocks over all that surrounds a set of rows are symmetric, so half of each is enough.
INLINE wide_symmetric block_at(const kernel_args *a, ell m, size_t at, bool scalar)
{
    if (scalar) {
        const wide s = (real)slots(a)[SLOT_BEND_SCALE] * field(m.value + at, 0);
        return (wide_symmetric){.xx = s, .yy = s, .zz = s};
    }
    const real *b = m.value + sliced(at, BLOCK_FIELDS);
    return (wide_symmetric){field(b, 0), field(b, 4), field(b, 8),
                            field(b, 1), field(b, 2), field(b, 5)};
}

// The difference form puts minus the sum of a row's blocks on its diagonal.
INLINE wide_symmetric diagonal(const kernel_args *a, size_t row)
{
    wide_symmetric d = load_symmetric(record(a, BUFFER_MASS, row, SYMMETRIC_FIELDS));
    const ell parts[3] = {ELL(a, RING), ELL(a, LINK), ELL(a, BEND)};
#pragma GCC unroll 3
    for (int part = 0; part < 3; part++) {
        FOR_SLOTS (at, parts[part], row) {
            d = symmetric_mad(d, splat(-1), block_at(a, parts[part], at, part == 2));
        }
    }
    return d;
}

// By L D L', which stays positive definite under rounding as long as the pivots are kept positive.
INLINE wide_symmetric invert(wide_symmetric m)
{
    const wide least = (m.xx + m.yy + m.zz) * (real)(REAL_BYTES == 4 ? 2e-7 : 1e-15);
    const wide d0 = 1 / wide_max(m.xx, least);
    const wide l10 = m.xy * d0;
    const wide l20 = m.xz * d0;
    const wide d1 = 1 / wide_max(m.yy - l10 * m.xy, least);
    const wide rest = m.yz - l20 * m.xy;
    const wide l21 = rest * d1;
    const wide d2 = 1 / wide_max(m.zz - l20 * m.xz - l21 * rest, least);
    const wide_symmetric first = {.xx = d0};
    return symmetric_add_outer(symmetric_add_outer(first, d1, (wide3){-l10, splat(1), splat(0)}),
                               d2, (wide3){l10 * l21 - l20, -l21, splat(1)});
}

// Inverts S D S + (trace D) n n', which on filtered vectors is the inverse in the free directions.
INLINE wide_symmetric invert_filtered(wide_symmetric d, const real *filter)
{
    const wide3 n = load3(filter);
    const wide3 dn = symmetric_apply(d, n);
    const wide3 u = mad3(dn, (real)-0.5 * (dot3(n, dn) + d.xx + d.yy + d.zz), n);
    return invert((wide_symmetric){d.xx - 2 * n.x * u.x, d.yy - 2 * n.y * u.y, d.zz - 2 * n.z * u.z,
                                   d.xy - n.x * u.y - n.y * u.x, d.xz - n.x * u.z - n.z * u.x,
                                   d.yz - n.y * u.z - n.z * u.y});
}

void VARIANT_OF(factor)(void *args, uint32_t chunk)
{
    const kernel_args a = *(const kernel_args *)args;
    FOR_ROWS (row, chunk) {
        store_symmetric(
            record(&a, BUFFER_INVERSE, row, SYMMETRIC_FIELDS),
            invert_filtered(diagonal(&a, row), record(&a, BUFFER_FILTER, row, FILTER_FIELDS)));
    }
}

// ---- Aggregates --------------------------------------------------------------------------------
//
// An aggregate's block is what resists moving its free rows as one. In the difference form the
// couplings inside it cancel, which leaves what ties the rows down, on every level alike, and the
// couplings that the aggregate's boundary cuts.

typedef struct resistance {
    wide_symmetric ground;
    wide_symmetric cut[MOST_LEVELS];
} resistance;

INLINE void add_couplings(const kernel_args *a, ell m, bool scalar, size_t row, wide free,
                          wide_symmetric *ground, wide_symmetric *cut)
{
    const quad *begun = a->buffers[BUFFER_DIRECTION];
    const wide_mask rows = lane_numbers() + (real_bits)row;
    FOR_SLOTS (at, m, row) {
        const wide_symmetric b = block_at(a, m, at, scalar);
        const wide both_free = free * gather(begun, m.column + at).w;
        *ground = symmetric_mad(*ground, both_free - free, b);
        wide_mask apart = (load_indices(m.column + at) ^ rows) >> SLICE_BITS;
        for (uint32_t k = 0; k < 2 || any(apart); k++, apart >>= BRANCH_BITS) {
            cut[k] = symmetric_mad(cut[k], pick(apart != 0, -both_free, splat(0)), b);
        }
    }
}

INLINE void add_rows(const kernel_args *a, size_t row, resistance *r)
{
    const real *filter = record(a, BUFFER_FILTER, row, FILTER_FIELDS);
    const wide free = field(filter, 3);
    const wide3 normal = load3(filter);
    wide_symmetric ground = symmetric_mad(
        r->ground, free, load_symmetric(record(a, BUFFER_MASS, row, SYMMETRIC_FIELDS)));
    if (any(dot3(normal, normal) > 0)) {
        // A sliding row stays behind when its aggregate moves along the normal.
        const wide stiffness = dot3(normal, symmetric_apply(diagonal(a, row), normal));
        ground = symmetric_add_outer(ground, stiffness, normal);
    }
    add_couplings(a, ELL(a, RING), false, row, free, &ground, r->cut);
    add_couplings(a, ELL(a, LINK), false, row, free, &ground, r->cut);
    add_couplings(a, ELL(a, BEND), true, row, free, &ground, r->cut);
    r->ground = ground;
}

// xx yy zz, and xy xz yz
typedef struct summed_block {
    quad diagonal, off;
} summed_block;

INLINE summed_block sum_block(wide_symmetric m)
{
    return (summed_block){sum_lanes((wide3){m.xx, m.yy, m.zz}),
                          sum_lanes((wide3){m.xy, m.xz, m.yz})};
}

INLINE summed_block add_summed(summed_block a, summed_block b)
{
    return (summed_block){a.diagonal + b.diagonal, a.off + b.off};
}

// An aggregate with no free rows gets no correction.
static void invert_aggregates(const summed_block *blocks, size_t stride, size_t count,
                              quad (*inverse)[3])
{
    for (size_t first = 0; first < count; first += LANES) {
        const size_t used = count - first < LANES ? count - first : LANES;
        quad diagonals[LANES] = {0};
        quad offs[LANES] = {0};
        for (size_t k = 0; k < used; k++) {
            diagonals[k] = blocks[(first + k) * stride].diagonal;
            offs[k] = blocks[(first + k) * stride].off;
        }
        const wide3 d = load_quads(diagonals).xyz;
        const wide3 o = load_quads(offs).xyz;
        const wide_mask live = d.x + d.y + d.z > 0;
        const wide dead = pick(live, splat(0), splat(1));
        const wide_symmetric m = symmetric_mad(
            (wide_symmetric){0}, (1 - dead) * (real)COARSE_WEIGHT,
            invert((wide_symmetric){d.x + dead, d.y + dead, d.z + dead, o.x, o.y, o.z}));
        for (size_t k = 0; k < used; k++) {
            inverse[first + k][0] = (quad){m.xx[k], m.xy[k], m.xz[k], 0};
            inverse[first + k][1] = (quad){m.xy[k], m.yy[k], m.yz[k], 0};
            inverse[first + k][2] = (quad){m.xz[k], m.yz[k], m.zz[k], 0};
        }
    }
}

// A chunk's share of its aggregate on each level.
INLINE summed_block *shares(const kernel_args *a, size_t chunk)
{
    return (summed_block *)a->buffers[BUFFER_COARSE_SHARES] + chunk * MOST_LEVELS;
}

void VARIANT_OF(coarsen)(void *args, uint32_t chunk)
{
    enum { GROUPS = CHUNK_SLICES / BRANCH };
    const kernel_args a = *(const kernel_args *)args;
    summed_block of_slices[CHUNK_SLICES];
    summed_block of_groups[GROUPS] = {0};
    summed_block ground = {0};
    resistance r = {0};
    for (size_t slice = 0; slice < CHUNK_SLICES; slice++) {
        r.ground = r.cut[0] = r.cut[1] = (wide_symmetric){0};
        for (size_t lane = 0; lane < SLICE; lane += LANES) {
            add_rows(&a, (size_t)chunk * CHUNK + slice * SLICE + lane, &r);
        }
        const summed_block tied = sum_block(r.ground);
        summed_block *group = &of_groups[slice / BRANCH];
        of_slices[slice] = add_summed(tied, sum_block(r.cut[0]));
        *group = add_summed(*group, add_summed(tied, sum_block(r.cut[1])));
        ground = add_summed(ground, tied);
    }
    invert_aggregates(of_slices, 1, CHUNK_SLICES,
                      level_of(&a, 0).inverse + (size_t)chunk * CHUNK_SLICES);
    invert_aggregates(of_groups, 1, GROUPS, level_of(&a, 1).inverse + (size_t)chunk * GROUPS);
    for (uint32_t k = CHUNK_LEVEL; k < level_count(a.chunks); k++) {
        shares(&a, chunk)[k] = add_summed(ground, sum_block(r.cut[k]));
    }
}

// Each aggregate's shares are added up in the place of its first chunk's.
void VARIANT_OF(coarsen_top)(void *args, uint32_t unused)
{
    (void)unused;
    const kernel_args *a = args;
    size_t span = 1;
    for (uint32_t k = CHUNK_LEVEL; k < level_count(a->chunks); k++, span *= BRANCH) {
        for (size_t chunk = 0; chunk < a->chunks; chunk++) {
            if (chunk % span > 0) {
                summed_block *sum = &shares(a, chunk - chunk % span)[k];
                *sum = add_summed(*sum, shares(a, chunk)[k]);
            }
        }
        const level l = level_of(a, k);
        invert_aggregates(&shares(a, 0)[k], span * MOST_LEVELS, l.count, l.inverse);
    }
}
