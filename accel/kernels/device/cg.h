// The conjugate gradient's kernels on a device. accel/layout.h says what each one does.
#ifndef ACCEL_KERNELS_DEVICE_CG_H
#define ACCEL_KERNELS_DEVICE_CG_H

#include "accel/kernels/device/group.h"

// ---- Vectors -----------------------------------------------------------------------------------

KERNEL(begin)
{
    ENTER(c);
    FOR_PLACES (place, CHUNK) {
        const unsigned row = row_at(&c, place);
        store3(solution, row, make3(0, 0, 0));
        store3(work, row, make3(0, 0, 0));
        store3(residual, row, load3(rhs, row));
        direction[row] = widen(load3(prescribed, row), 0);
    }
}

INLINE real3 block_term(GLOBAL const real *blocks, size_t at, real3 v)
{
    GLOBAL const real *b = blocks + sliced(at, BLOCK_FIELDS);
    return make3(dot3(fields3(b, 0), v), dot3(fields3(b, 3), v), dot3(fields3(b, 6), v));
}

KERNEL(product)
{
    SHARED real terms[CHUNK];
    ENTER(c);
    FOR_PLACES (place, CHUNK) {
        const unsigned row = row_at(&c, place);
        terms[place] = 0;
        if (row_is_done(&c, row))
            continue;
        const real3 own = narrow(direction[row]);
        real3 q = make3(0, 0, 0);
        FOR_SLOTS (at, bend_start, row)
            q = mad3(q, bend_value[at], sub3(narrow(direction[bend_column[at]]), own));
        q = scale3(slice_scalar(&c, row, SLICE_BEND_SCALE), q);
        FOR_SLOTS (at, edge_start, row)
            q = add3(q, block_term(edge_value, at, sub3(narrow(direction[edge_column[at]]), own)));
        FOR_SLOTS (at, dynamic_start, row)
            q = add3(
                q, block_term(dynamic_value, at, sub3(narrow(direction[dynamic_column[at]]), own)));
        q = add3(q, symmetric_apply(load_symmetric(mass, row), own));
        store3(work, row, q);
        terms[place] = dot3(own, q);
    }
    store_sums(&c, terms);
}

// Returns the filtered residual. The loads all come first, so that they are in flight together.
INLINE real3 update_row(const context *c, unsigned place, LOCAL real *terms)
{
    const unsigned row = row_at(c, place);
    terms[place] = 0;
    if (row_is_done(c, row))
        return make3(0, 0, 0);
    const real alpha = slice_scalar(c, row, SLICE_ALPHA);
    const real3 x = mad3(load3(c->solution, row), alpha, narrow(c->direction[row]));
    const real3 r = mad3(load3(c->residual, row), -alpha, load3(c->work, row));
    const real3 free_r = filtered(load_filter(c->filter, row), r);
    const real3 z = symmetric_apply(load_symmetric(c->inverse, row), free_r);
    store3(c->solution, row, x);
    store3(c->residual, row, r);
    store3(c->work, row, z);
    terms[place] = dot3(free_r, z);
    return free_r;
}

KERNEL(update_xr)
{
    SHARED real terms[CHUNK];
    ENTER(c);
    FOR_PLACES (place, CHUNK)
        update_row(&c, place, terms);
    store_sums(&c, terms);
}

KERNEL(update_p)
{
    ENTER(c);
    FOR_PLACES (place, CHUNK) {
        const unsigned row = row_at(&c, place);
        if (row_is_done(&c, row))
            continue;
        real3 z = load3(work, row);
        if (id == KERNEL_PROLONG_UPDATE_P) {
            GLOBAL const real4 *motion = coarse + (size_t)2 * (row / SLICE);
            const real3 turn = cross3(narrow(motion[1]), load3(arm, row));
            z = add3(z, filtered(load_filter(filter, row), add3(narrow(motion[0]), turn)));
        }
        direction[row] =
            widen(mad3(z, slice_scalar(&c, row, SLICE_BETA), narrow(direction[row])), 0);
    }
}

KERNEL(axpy)
{
    ENTER(c);
    FOR_PLACES (place, CHUNK) {
        const unsigned row = row_at(&c, place);
        store3(solution, row,
               mad3(load3(solution, row), slice_scalar(&c, row, SLICE_ALPHA), load3(rhs, row)));
    }
}

KERNEL(dot)
{
    SHARED real terms[CHUNK];
    ENTER(c);
    FOR_PLACES (place, CHUNK) {
        const unsigned row = row_at(&c, place);
        terms[place] = dot3(load3(residual, row), load3(work, row));
    }
    store_sums(&c, terms);
}

// ---- The halo ----------------------------------------------------------------------------------
//
// Here `first` and `end` count entries of the halo, which the groups take CHUNK at a time.

KERNEL(pack_halo)
{
    ENTER(c);
    FOR_PLACES (place, CHUNK) {
        const unsigned k = c.first + GROUP * CHUNK + place;
        if (k < end)
            halo[k] = direction[halo_rows[k]];
    }
}

KERNEL(unpack_halo)
{
    ENTER(c);
    FOR_PLACES (place, CHUNK) {
        const unsigned k = c.first + GROUP * CHUNK + place;
        if (k < end)
            direction[halo_rows[k]] = halo[k];
    }
}

// ---- Addresses ---------------------------------------------------------------------------------

#define AS_ADDRESS(id, type, name) addresses[BUFFER_##id] = (size_t)(name);

KERNEL(locate)
{
    (void)first, (void)end, (void)id;
    if (THREAD > 0)
        return;
    DEVICE_BUFFERS(AS_ADDRESS)
}

#endif
