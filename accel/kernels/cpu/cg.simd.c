// The conjugate gradient's kernels, fused so that an iteration passes over its vectors three times.
#include "accel/kernels/cpu/diagonal.h"
#include "accel/kernels/cpu/product.h"

typedef double total;
#include "accel/kernels/common/scalars.h"

static void factor(void *args, uint32_t chunk)
{
    const kernel_args a = *(const kernel_args *)args;
    FOR_ROWS (row, chunk) {
        wide_symmetric d = load_symmetric(record(&a, BUFFER_MASS, row, SYMMETRIC_FIELDS));
        d = add_to_diagonal(&a, d, ELL(&a, EDGE), false, row);
        d = add_to_diagonal(&a, d, ELL(&a, DYNAMIC), false, row);
        d = add_to_diagonal(&a, d, ELL(&a, BEND), true, row);
        store_symmetric(record(&a, BUFFER_INVERSE, row, SYMMETRIC_FIELDS),
                        invert_filtered(d, record(&a, BUFFER_FILTER, row, FILTER_FIELDS)));
    }
}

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

static void product(void *args, uint32_t chunk)
{
    const kernel_args a = *(const kernel_args *)args;
    const ell bend = ELL(&a, BEND);
    const quad *p = a.buffers[BUFFER_DIRECTION];
    FOR_UNSOLVED (slice, &a, chunk) {
        const wide bend_scale = splat(slice_scalar(&a, slice, SLICE_BEND_SCALE));
        wide sum = {0};
        FOR_SLICE_ROWS (row, slice) {
            const wide3 own = load_quads(p + row).xyz;
            wide3 q = add_scalars((wide3){0}, bend, row, p, own);
            q = add_blocks(scale3(bend_scale, q), ELL(&a, EDGE), row, p, own);
            q = add_blocks(q, ELL(&a, DYNAMIC), row, p, own);
            sum += finish_product(&a, row, q, own);
        }
        store_sum(&a, slice, sum);
    }
}

// Returns the filtered residual.
INLINE wide3 update_rows(const kernel_args *a, size_t row, wide *sum)
{
    const wide alpha = splat(slice_scalar(a, row / SLICE, SLICE_ALPHA));
    real *x = vector(a, BUFFER_SOLUTION, row);
    real *residual = vector(a, BUFFER_RESIDUAL, row);
    real *work = vector(a, BUFFER_WORK, row);
    const quad *p = a->buffers[BUFFER_DIRECTION];
    store3(x, mad3(load3(x), alpha, load_quads(p + row).xyz));
    const wide3 r = mad3(load3(residual), -alpha, load3(work));
    store3(residual, r);
    const wide3 free_r = filtered(record(a, BUFFER_FILTER, row, FILTER_FIELDS), r);
    const wide3 z =
        symmetric_apply(load_symmetric(record(a, BUFFER_INVERSE, row, SYMMETRIC_FIELDS)), free_r);
    store3(work, z);
    *sum += dot3(free_r, z);
    return free_r;
}

static void update_xr(void *args, uint32_t chunk)
{
    const kernel_args a = *(const kernel_args *)args;
    FOR_UNSOLVED (slice, &a, chunk) {
        wide sum = {0};
        FOR_SLICE_ROWS (row, slice)
            update_rows(&a, row, &sum);
        store_sum(&a, slice, sum);
    }
}

// The linear part, and then the angular one.
INLINE quad *coarse(const kernel_args *a, size_t slice)
{
    return (quad *)a->buffers[BUFFER_COARSE] + 2 * slice;
}

static void update_xr_restrict(void *args, uint32_t chunk)
{
    const kernel_args a = *(const kernel_args *)args;
    FOR_UNSOLVED (slice, &a, chunk) {
        wide4 force = {0}, torque = {0};
        FOR_SLICE_ROWS (row, slice) {
            const wide3 r = update_rows(&a, row, &force.w);
            force.xyz = add3(force.xyz, r);
            torque.xyz = add3(torque.xyz, cross3(load3(vector(&a, BUFFER_ARM, row)), r));
        }
        coarse(&a, slice)[0] = sum_lanes(force);
        coarse(&a, slice)[1] = sum_lanes(torque);
    }
}

INLINE wide3 splat3(quad q)
{
    return (wide3){splat(q[0]), splat(q[1]), splat(q[2])};
}

INLINE void update_direction(const kernel_args *a, uint32_t chunk, bool prolong)
{
    quad *p = a->buffers[BUFFER_DIRECTION];
    FOR_UNSOLVED (slice, a, chunk) {
        const wide beta = splat(slice_scalar(a, slice, SLICE_BETA));
        FOR_SLICE_ROWS (row, slice) {
            wide3 z = load3(vector(a, BUFFER_WORK, row));
            if (prolong) {
                const wide3 turn =
                    cross3(splat3(coarse(a, slice)[1]), load3(vector(a, BUFFER_ARM, row)));
                z = add3(z, filtered(record(a, BUFFER_FILTER, row, FILTER_FIELDS),
                                     add3(splat3(coarse(a, slice)[0]), turn)));
            }
            store_quads(p + row, 1, (wide4){.xyz = mad3(z, beta, load_quads(p + row).xyz)});
        }
    }
}

static void update_p(void *args, uint32_t chunk)
{
    const kernel_args a = *(const kernel_args *)args;
    update_direction(&a, chunk, false);
}

static void prolong_update_p(void *args, uint32_t chunk)
{
    const kernel_args a = *(const kernel_args *)args;
    update_direction(&a, chunk, true);
}

static void axpy(void *args, uint32_t chunk)
{
    const kernel_args a = *(const kernel_args *)args;
    FOR_ROWS (row, chunk) {
        const wide alpha = splat(slice_scalar(&a, row / SLICE, SLICE_ALPHA));
        real *x = vector(&a, BUFFER_SOLUTION, row);
        store3(x, mad3(load3(x), alpha, load3(vector(&a, BUFFER_RHS, row))));
    }
}

static void dot(void *args, uint32_t chunk)
{
    const kernel_args a = *(const kernel_args *)args;
    FOR_SLICES (slice, chunk) {
        wide sum = {0};
        FOR_SLICE_ROWS (row, slice)
            sum +=
                dot3(load3(vector(&a, BUFFER_RESIDUAL, row)), load3(vector(&a, BUFFER_WORK, row)));
        store_sum(&a, slice, sum);
    }
}

static uint32_t segment_count(const kernel_args *a)
{
    return (uint32_t)((const double *)a->buffers[BUFFER_SLOTS])[SLOT_SEGMENTS];
}

static real *segment_scalars(const kernel_args *a, uint32_t k)
{
    return (real *)a->buffers[BUFFER_SEGMENT_SCALARS] + (size_t)k * SEGMENT_FIELDS;
}

static void sum_segments(void *args, uint32_t id)
{
    (void)id;
    const kernel_args *a = args;
    const segment *segments = a->buffers[BUFFER_SEGMENTS];
    const real *sums = a->buffers[BUFFER_SUMS];
    for (uint32_t k = 0; k < segment_count(a); k++) {
        total sum = 0;
        for (uint32_t slice = segments[k].first; slice < segments[k].end; slice++)
            sum += (total)sums[slice];
        segment_scalars(a, k)[SEGMENT_SUM] = (real)sum;
    }
}

static void update_islands(void *args, uint32_t id)
{
    const kernel_args *a = args;
    const segment *segments = a->buffers[BUFFER_SEGMENTS];
    const double tolerance = ((const double *)a->buffers[BUFFER_SLOTS])[SLOT_TOLERANCE];
    for (uint32_t first = 0; first < segment_count(a); first = segments[first].island_end) {
        const span own = {first, segments[first].island_end};
        real *island = segment_scalars(a, first), step = 0;
        island_sums sums = {0};
        FOR_SPAN (k, own)
            sums = add_segment(sums, segment_scalars(a, k)[SEGMENT_SUM],
                               goal_share(id) * segment_scalars(a, k)[SEGMENT_GOAL]);
        if (island[SEGMENT_STATUS] == ISLAND_SOLVING)
            step = update_island(island, sums, tolerance, id);
        FOR_SPAN (k, own)
            for (size_t slice = segments[k].first; slice < segments[k].end; slice++)
                set_step(a->buffers[BUFFER_SLICE_SCALARS], slice, step,
                         island[SEGMENT_STATUS] != ISLAND_SOLVING, id);
    }
}

const cpu_kernels VARIANT_OF(kernels) = {{
    [KERNEL_FACTOR] = factor,
    [KERNEL_BEGIN] = begin,
    [KERNEL_PRODUCT] = product,
    [KERNEL_UPDATE_XR] = update_xr,
    [KERNEL_UPDATE_P] = update_p,
    [KERNEL_UPDATE_XR_RESTRICT] = update_xr_restrict,
    [KERNEL_PROLONG_UPDATE_P] = prolong_update_p,
    [KERNEL_AXPY] = axpy,
    [KERNEL_DOT] = dot,
    [KERNEL_SUM] = sum_segments,
    [KERNEL_START] = update_islands,
    [KERNEL_ALPHA] = update_islands,
    [KERNEL_BETA] = update_islands,
}};
