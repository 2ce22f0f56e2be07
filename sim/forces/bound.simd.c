// The product of bending's constant bound with the velocities; see false_inertia.h.
#include "sim/forces/gather.h"

// In the difference form of accel/layout.h.
INLINE wide3 bound_times_velocities(const forces *f, size_t row)
{
    const sparse_part edge = f->system->parts[PART_EDGE], bend = f->system->parts[PART_BEND];
    const size_t slice = row / SLICE;
    const wide3 own = load_quads(quads_of(f->velocities) + row).xyz;
    wide3 sum = {0};
    for (size_t slot = edge.start[slice]; slot < edge.start[slice + 1]; slot++) {
        const size_t at = slot * SLICE + row % SLICE;
        sum = mad3(sum, field(fields_of(&f->fans, at, FAN_FIELDS), FAN_BEND),
                   sub3(velocity(f, edge.column + at), own));
    }
    for (size_t slot = bend.start[slice]; slot < bend.start[slice + 1]; slot++) {
        const size_t at = slot * SLICE + row % SLICE;
        sum = mad3(sum, field(reals_of(bend.value) + at, 0),
                   sub3(velocity(f, bend.column + at), own));
    }
    return scale3(splat((real)system_bend_scale(f->system, row)), sum);
}

INLINE bool is_damped(const forces *f, size_t row)
{
    return f->damped[f->system->slice_piece[row / SLICE]];
}

PASS(VARIANT_OF(sum_bound_work))
{
    SHARED wide work[CHUNK / LANES];
    const forces *f = OWN_CONTEXT(forces);
    FOR_ROWS (row, GROUP) {
        GLOBAL const real *solution = reals_of(f->system->solution) + sliced(row, VECTOR_FIELDS);
        work[place_in_chunk(row)] =
            is_damped(f, row) ? splat(0) : -dot3(bound_times_velocities(f, row), load3(solution));
    }
    SYNC();
    FOR_EACH (k, chunk_pieces(f->model, GROUP)) {
        const span own = span_within(f->model->pieces[k].slices, chunk_slices(f->model, GROUP));
        wide sum = {0};
        for (size_t row = (size_t)own.first * SLICE; row < (size_t)own.end * SLICE; row += LANES)
            sum += work[place_in_chunk(row)];
        f->bound_work[GROUP + k] = wide_sum(sum);
    }
}

PASS(VARIANT_OF(add_bound_damping))
{
    const forces *f = OWN_CONTEXT(forces);
    FOR_ROWS (row, GROUP) {
        GLOBAL real *rhs = reals_of(f->system->rhs) + sliced(row, VECTOR_FIELDS);
        if (is_damped(f, row))
            store3(rhs, sub3(load3(rhs), bound_times_velocities(f, row)));
    }
}
