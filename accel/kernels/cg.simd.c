// The conjugate gradient's kernels, fused so that an iteration passes over its vectors three times.
#include "accel/kernels/kernels.h"
#include "accel/kernels/wide.h"
#include "accel/reals.h"

typedef struct ell {
    const uint32_t *start, *column;
    const real *value;
} ell;

INLINE ell ell_of(const kernel_args *a, buffer_id start, buffer_id column, buffer_id value)
{
    return (ell){a->buffers[start], a->buffers[column], a->buffers[value]};
}

#define ELL(a, name) ell_of(a, BUFFER_##name##_START, BUFFER_##name##_COLUMN, BUFFER_##name##_VALUE)

INLINE real *record(const kernel_args *a, buffer_id id, size_t row, size_t fields)
{
    return (real *)a->buffers[id] + sliced(row, fields);
}

INLINE real *vector(const kernel_args *a, buffer_id id, size_t row)
{
    return record(a, id, row, VECTOR_FIELDS);
}

INLINE double *slots(const kernel_args *a)
{
    return a->buffers[BUFFER_SLOTS];
}

INLINE double *partial(const kernel_args *a, uint32_t chunk, uint32_t which)
{
    return (double *)a->buffers[BUFFER_PARTIALS] + (size_t)which * a->chunks + chunk;
}

INLINE wide3 filtered(const real *filter, wide3 v)
{
    const wide3 normal = load3(filter);
    return scale3(field(filter, 3), mad3(v, -dot3(normal, v), normal));
}

// ---- The preconditioner ------------------------------------------------------------------------

// The difference form puts minus the sum of a row's blocks on its diagonal.
INLINE wide_symmetric subtract_blocks(wide_symmetric d, ell m, size_t row)
{
    for (size_t slot = m.start[row / SLICE]; slot < m.start[row / SLICE + 1]; slot++) {
        const real *b = m.value + slot * SLICE * BLOCK_FIELDS + row % SLICE;
        d.xx -= field(b, 0);
        d.yy -= field(b, 4);
        d.zz -= field(b, 8);
        d.xy -= field(b, 1);
        d.xz -= field(b, 2);
        d.yz -= field(b, 5);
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
    return symmetric_add_outer(symmetric_add_outer(first, d1, (wide3){-l10, splat(1), splat(0)}), d2,
                               (wide3){l10 * l21 - l20, -l21, splat(1)});
}

// Inverts S D S + (trace D) n n', which on filtered vectors is the inverse in the free directions.
INLINE wide_symmetric invert_filtered(wide_symmetric d, const real *filter)
{
    const wide3 n = load3(filter);
    const wide3 dn = symmetric_apply(d, n);
    const wide3 u = mad3(dn, (real)-0.5 * (dot3(n, dn) + d.xx + d.yy + d.zz), n);
    return invert((wide_symmetric){
        d.xx - 2 * n.x * u.x, d.yy - 2 * n.y * u.y, d.zz - 2 * n.z * u.z,
        d.xy - n.x * u.y - n.y * u.x, d.xz - n.x * u.z - n.z * u.x, d.yz - n.y * u.z - n.z * u.y});
}

static void factor(void *args, uint32_t chunk)
{
    const kernel_args *a = args;
    const ell bend = ELL(a, BEND);
    FOR_ROWS (row, chunk) {
        wide_symmetric d = load_symmetric(record(a, BUFFER_MASS, row, SYMMETRIC_FIELDS));
        d = subtract_blocks(subtract_blocks(d, ELL(a, RING), row), ELL(a, LINK), row);
        wide scalar = {0};
        for (size_t slot = bend.start[row / SLICE]; slot < bend.start[row / SLICE + 1]; slot++) {
            scalar += field(bend.value + row % SLICE, slot);
        }
        scalar *= (real)slots(a)[SLOT_BEND_SCALE];
        d.xx -= scalar;
        d.yy -= scalar;
        d.zz -= scalar;
        store_symmetric(record(a, BUFFER_INVERSE, row, SYMMETRIC_FIELDS),
                        invert_filtered(d, record(a, BUFFER_FILTER, row, FILTER_FIELDS)));
    }
}

// ---- Vectors -----------------------------------------------------------------------------------

static void begin(void *args, uint32_t chunk)
{
    const kernel_args *a = args;
    quad *p = a->buffers[BUFFER_DIRECTION];
    FOR_ROWS (row, chunk) {
        store3(vector(a, BUFFER_SOLUTION, row), (wide3){0});
        store3(vector(a, BUFFER_WORK, row), (wide3){0});
        store3(vector(a, BUFFER_RESIDUAL, row), load3(vector(a, BUFFER_RHS, row)));
        store_quads(p + row, 1, (wide4){.xyz = load3(vector(a, BUFFER_PRESCRIBED, row))});
    }
}

static void guess(void *args, uint32_t chunk)
{
    const kernel_args *a = args;
    quad *p = a->buffers[BUFFER_DIRECTION];
    wide sum = {0};
    FOR_ROWS (row, chunk) {
        const wide3 direction = filtered(record(a, BUFFER_FILTER, row, FILTER_FIELDS),
                                         load3(vector(a, BUFFER_GUESS, row)));
        store_quads(p + row, 1, (wide4){.xyz = direction});
        sum += dot3(direction, load3(vector(a, BUFFER_RESIDUAL, row)));
    }
    *partial(a, chunk, 1) = wide_sum(sum);
}

INLINE wide3 add_blocks(wide3 q, ell m, size_t row, const quad *p, wide3 own)
{
    for (size_t slot = m.start[row / SLICE]; slot < m.start[row / SLICE + 1]; slot++) {
        const wide3 d = sub3(gather(p, m.column + slot * SLICE + row % SLICE).xyz, own);
        const real *b = m.value + slot * SLICE * BLOCK_FIELDS + row % SLICE;
        q.x += field(b, 0) * d.x + field(b, 1) * d.y + field(b, 2) * d.z;
        q.y += field(b, 3) * d.x + field(b, 4) * d.y + field(b, 5) * d.z;
        q.z += field(b, 6) * d.x + field(b, 7) * d.y + field(b, 8) * d.z;
    }
    return q;
}

static void product(void *args, uint32_t chunk)
{
    const kernel_args a = *(const kernel_args *)args;
    const ell bend = ELL(&a, BEND);
    const wide bend_scale = splat((real)slots(&a)[SLOT_BEND_SCALE]);
    const quad *p = a.buffers[BUFFER_DIRECTION];
    wide sum = {0};
    FOR_ROWS (row, chunk) {
        const wide3 own = load_quads(p + row).xyz;
        wide3 q = {0};
        for (size_t slot = bend.start[row / SLICE]; slot < bend.start[row / SLICE + 1]; slot++) {
            const size_t at = slot * SLICE + row % SLICE;
            q = mad3(q, field(bend.value + at, 0), sub3(gather(p, bend.column + at).xyz, own));
        }
        q = add_blocks(scale3(bend_scale, q), ELL(&a, RING), row, p, own);
        q = add_blocks(q, ELL(&a, LINK), row, p, own);
        const real *mass = record(&a, BUFFER_MASS, row, SYMMETRIC_FIELDS);
        q = add3(q, symmetric_apply(load_symmetric(mass), own));
        store3(vector(&a, BUFFER_WORK, row), q);
        sum += dot3(own, q);
    }
    *partial(&a, chunk, 0) = wide_sum(sum);
}

static void step(void *args, uint32_t chunk)
{
    const kernel_args a = *(const kernel_args *)args;
    const wide alpha = splat((real)slots(&a)[SLOT_ALPHA]);
    const quad *p = a.buffers[BUFFER_DIRECTION];
    wide sum = {0};
    FOR_ROWS (row, chunk) {
        real *x = vector(&a, BUFFER_SOLUTION, row);
        real *residual = vector(&a, BUFFER_RESIDUAL, row);
        real *work = vector(&a, BUFFER_WORK, row);
        const real *filter = record(&a, BUFFER_FILTER, row, FILTER_FIELDS);
        const real *inverse = record(&a, BUFFER_INVERSE, row, SYMMETRIC_FIELDS);
        store3(x, mad3(load3(x), alpha, load_quads(p + row).xyz));
        const wide3 r = mad3(load3(residual), -alpha, load3(work));
        store3(residual, r);
        // The reaction in r is far larger than the rest, so it must go before it is rounded.
        const wide3 free_r = filtered(filter, r);
        const wide3 z = symmetric_apply(load_symmetric(inverse), free_r);
        store3(work, z);
        sum += dot3(free_r, z);
    }
    *partial(&a, chunk, 0) = wide_sum(sum);
}

static void direction(void *args, uint32_t chunk)
{
    const kernel_args a = *(const kernel_args *)args;
    const wide beta = splat((real)slots(&a)[SLOT_BETA]);
    quad *p = a.buffers[BUFFER_DIRECTION];
    FOR_ROWS (row, chunk) {
        const wide3 z = load3(vector(&a, BUFFER_WORK, row));
        store_quads(p + row, 1, (wide4){.xyz = mad3(z, beta, load_quads(p + row).xyz)});
    }
}

// ---- Scalars -----------------------------------------------------------------------------------

static double total(const kernel_args *a, uint32_t which)
{
    double sum = 0;
    for (uint32_t chunk = 0; chunk < a->chunks; chunk++) {
        sum += *partial(a, chunk, which);
    }
    return sum;
}

// A delta that is not a number ends the solve too.
static void set_delta(const kernel_args *a, double delta, double beta)
{
    slots(a)[SLOT_DELTA] = delta;
    slots(a)[SLOT_BETA] = beta;
    slots(a)[SLOT_DONE] = !(delta > slots(a)[SLOT_GOAL]);
}

static void set_goal(void *args, uint32_t unused)
{
    (void)unused;
    const double delta = total(args, 0);
    slots(args)[SLOT_GOAL] = fmax(slots(args)[SLOT_GOAL], slots(args)[SLOT_TOLERANCE] * delta);
    set_delta(args, delta, 0);
}

static void restart(void *args, uint32_t unused)
{
    (void)unused;
    set_delta(args, total(args, 0), 0);
}

static void guess_alpha(void *args, uint32_t unused)
{
    (void)unused;
    const double curvature = total(args, 0);
    slots(args)[SLOT_ALPHA] = curvature > 0 ? total(args, 1) / curvature : 0;
}

static void alpha(void *args, uint32_t unused)
{
    (void)unused;
    const double curvature = total(args, 0);
    slots(args)[SLOT_ALPHA] = slots(args)[SLOT_DELTA] / curvature;
    slots(args)[SLOT_DONE] = !(curvature > 0);
}

static void beta(void *args, uint32_t unused)
{
    (void)unused;
    const double delta = total(args, 0);
    slots(args)[SLOT_ITERATIONS] += 1;
    set_delta(args, delta, delta / slots(args)[SLOT_DELTA]);
}

const kernel_table VARIANT_OF(kernels) = {{
    [KERNEL_FACTOR] = factor,
    [KERNEL_BEGIN] = begin,
    [KERNEL_GUESS] = guess,
    [KERNEL_PRODUCT] = product,
    [KERNEL_STEP] = step,
    [KERNEL_DIRECTION] = direction,
    [KERNEL_SET_GOAL] = set_goal,
    [KERNEL_RESTART] = restart,
    [KERNEL_GUESS_ALPHA] = guess_alpha,
    [KERNEL_ALPHA] = alpha,
    [KERNEL_BETA] = beta,
}};
