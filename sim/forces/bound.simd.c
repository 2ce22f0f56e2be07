// The product of bending's constant bound with the velocities; see false_inertia.h.
#include "sim/forces/gather.h"

// In the difference form of accel/layout.h.
INLINE wide3 bound_times_velocities(const forces *f, size_t row)
{
    const sparse_part edge = f->system->parts[PART_EDGE], bend = f->system->parts[PART_BEND];
    const size_t slice = row / SLICE;
    const wide3 own = load_quads((const quad *)f->velocities.data + row).xyz;
    wide3 sum = {0};
    for (size_t slot = edge.start[slice]; slot < edge.start[slice + 1]; slot++) {
        const size_t at = slot * SLICE + row % SLICE;
        sum = mad3(sum, field(fields_of(&f->fans, at, FAN_FIELDS), FAN_BEND),
                   sub3(velocity(f, edge.column + at), own));
    }
    for (size_t slot = bend.start[slice]; slot < bend.start[slice + 1]; slot++) {
        const size_t at = slot * SLICE + row % SLICE;
        sum = mad3(sum, field((const real *)bend.value.data + at, 0),
                   sub3(velocity(f, bend.column + at), own));
    }
    return scale3(splat((real)system_bend_scale(f->system, row)), sum);
}

INLINE span used_slices(const forces *f, uint32_t chunk)
{
    return span_of(chunk, CHUNK_SLICES, f->model->slice_count);
}

void VARIANT_OF(sum_bound_work)(void *context, uint32_t chunk)
{
    const forces f = *(const forces *)context;
    FOR_SPAN (slice, used_slices(&f, chunk)) {
        wide work = {0};
        if (!f.damped[f.system->slice_piece[slice]])
            FOR_SLICE_ROWS (row, (size_t)slice)
                work -= dot3(bound_times_velocities(&f, row),
                             load3((real *)f.system->solution.data + sliced(row, VECTOR_FIELDS)));
        ((real *)f.bound_work.data)[slice] = wide_sum(work);
    }
}

void VARIANT_OF(add_bound_damping)(void *context, uint32_t chunk)
{
    const forces f = *(const forces *)context;
    FOR_SPAN (slice, used_slices(&f, chunk)) {
        if (!f.damped[f.system->slice_piece[slice]])
            continue;
        FOR_SLICE_ROWS (row, (size_t)slice) {
            real *rhs = (real *)f.system->rhs.data + sliced(row, VECTOR_FIELDS);
            store3(rhs, sub3(load3(rhs), bound_times_velocities(&f, row)));
        }
    }
}
