// The set-up of the hierarchical basis: Galerkin products, and a factor for each parent.
#ifndef ACCEL_KERNELS_DEVICE_GALERKIN_H
#define ACCEL_KERNELS_DEVICE_GALERKIN_H

#include "accel/kernels/device/cg.h"
#include "accel/kernels/device/tree.h"

// ---- The slices --------------------------------------------------------------------------------
//
// A thread has one column of all of a slice's blocks, and so no other writes to them.

typedef struct slice_column {
    unsigned slice, column; // the first is counted within the piece
    GLOBAL real *blocks;    // from that column on
} slice_column;

// Z_row times the unit motion, about a point that is `offset` short of the slice's centre.
INLINE real3 mode_at(const context *c, unsigned row, unsigned column, real3 offset)
{
    return filtered(load_filter(c->filter, row),
                    shift_motion(unit6(column), add3(offset, load3(c->arm, row))).linear);
}

// Z_row' force
INLINE real6 load_of(const context *c, unsigned row, real3 force)
{
    const real3 kept = filtered(load_filter(c->filter, row), force);
    return make6(kept, cross3(load3(c->arm, row), kept));
}

INLINE real3 entry_term(const context *c, unsigned start, unsigned row, size_t at, real3 v)
{
    if (start == BUFFER_BEND_START)
        return scale3(slice_scalar(c, row, SLICE_BEND_SCALE) * c->bend_value[at], v);
    return block_term(start == BUFFER_EDGE_START ? c->edge_value : c->dynamic_value, at, v);
}

// Adds one part's entries to the couplings, and returns their force on the row as its slice moves.
INLINE real3 project_part(const context *c, const subtree *t, slice_column s, unsigned row,
                          real3 own, unsigned start)
{
    GLOBAL const unsigned *starts = start == BUFFER_EDGE_START   ? c->edge_start
                                    : start == BUFFER_BEND_START ? c->bend_start
                                                                 : c->dynamic_start;
    GLOBAL const unsigned *columns = start == BUFFER_EDGE_START   ? c->edge_column
                                     : start == BUFFER_BEND_START ? c->bend_column
                                                                  : c->dynamic_column;
    const real3 zero = make3(0, 0, 0);
    real3 force = zero;
    FOR_SLOTS (at, starts, row) {
        const unsigned other = columns[at];
        const unsigned slice = other / SLICE - t->first_slice; // an earlier piece's wraps round
        const real3 moved = slice == s.slice ? mode_at(c, other, s.column, zero) : zero;
        force = add3(force, entry_term(c, start, row, at, sub3(moved, own)));
        if (slice >= s.slice)
            continue;
        unsigned level = 0;
        while ((slice ^ s.slice) >> 2 * level >= CHILDREN)
            level++;
        const unsigned node = slice >> 2 * level;
        const real3 offset = between_slices(c, t, node << 2 * level, slice);
        const real3 push = entry_term(c, start, row, at, mode_at(c, other, s.column, offset));
        GLOBAL real *target = s.blocks + coupling_block(level, node % CHILDREN);
        store6(target, add6(load6(target), load_of(c, row, push)));
    }
    return force;
}

INLINE void project_column(const context *c, const subtree *t, slice_column s)
{
    for (size_t at = RIGID_BLOCK; at < coupling_block(t->height, 0); at += RIGID_BLOCK)
        store6(s.blocks + at, zero6());
    real6 diagonal = zero6();
    for (unsigned k = 0; k < SLICE; k++) {
        const unsigned row = (t->first_slice + s.slice) * SLICE + k;
        const real3 own = mode_at(c, row, s.column, make3(0, 0, 0));
        real3 force = symmetric_apply(load_symmetric(c->mass, row), own);
        force = add3(force, project_part(c, t, s, row, own, BUFFER_EDGE_START));
        force = add3(force, project_part(c, t, s, row, own, BUFFER_BEND_START));
        force = add3(force, project_part(c, t, s, row, own, BUFFER_DYNAMIC_START));
        diagonal = add6(diagonal, load_of(c, row, force));
    }
    store6(s.blocks, diagonal);
}

// Only the slices in the device's own chunks.
KERNEL(project)
{
    ENTER(c);
    const subtree t = subtree_of(&c, false);
    FOR_PLACES (place, (t.end - t.first) * RIGID) {
        const unsigned slice = t.first + place / RIGID, column = place % RIGID;
        const unsigned chunk = (t.first_slice + slice) / CHUNK_SLICES;
        const slice_column s = {slice, column,
                                node_blocks(&c, &t, 0, slice) + (size_t)column * RIGID};
        if (chunk >= first && chunk < end)
            project_column(&c, &t, s);
    }
}

// ---- The parents -------------------------------------------------------------------------------
//
// A parent's 24 unknowns are its own motion, and then what each child but the first has beyond it.
// H takes those to the children's motions.

// A column of H, for one child.
INLINE real6 child_motion(unsigned column, unsigned child, real3 offset)
{
    return column < RIGID ? shift_motion(unit6(column), offset) : unit6(column - RIGID * child);
}

// A motion that moves no free row has a pivot of rounding errors alone. So a child's diagonal block
// is shifted by more than they are; this is the load that the shift adds.
INLINE real6 shift_term(GLOBAL const real *d, real6 motion)
{
    const real share = (real)(REAL_BYTES == 4 ? 1e-6 : 1e-14);
    return make6(scale3(share * (d[0] + d[7] + d[14]), motion.linear),
                 scale3(share * (d[21] + d[28] + d[35]), motion.angular));
}

// The block of B between two children, times the second's motion.
INLINE real6 sibling_term(const context *c, const subtree *t, unsigned level, unsigned parent,
                          unsigned child, unsigned other, real6 motion)
{
    const unsigned later = child > other ? child : other, earlier = child + other - later;
    GLOBAL const real *b = node_blocks(c, t, level - 1, CHILDREN * parent + later) +
                           (child == other ? 0 : coupling_block(level - 1, earlier));
    return child >= other ? apply6(b, RIGID, motion) : apply6_transposed(b, RIGID, motion);
}

// One column of H' B H and of H'. The first six also give the parent its diagonal block.
INLINE void assemble_column(const context *c, const subtree *t, unsigned level, unsigned parent,
                            unsigned column)
{
    GLOBAL real *record = parent_record(c, t, level, parent);
    GLOBAL real *matrix = record + PARENT_MATRIX + (size_t)column * FAMILY;
    GLOBAL real *factor = record + PARENT_FACTOR + (size_t)column * FAMILY;
    const unsigned count = child_count(t, level, parent);
    real6 whole = zero6(), shifts = whole, carried = whole;
    for (unsigned child = 0; child < CHILDREN; child++) {
        real6 load = zero6(), unit = load;
        if (child < count) {
            const real3 offset = child_offset(c, t, level, parent, child);
            for (unsigned other = 0; other < count; other++) {
                const real6 motion =
                    child_motion(column, other, child_offset(c, t, level, parent, other));
                load = add6(load, sibling_term(c, t, level, parent, child, other, motion));
            }
            const real6 shift = shift_term(node_blocks(c, t, level - 1, CHILDREN * parent + child),
                                           child_motion(column, child, offset));
            unit = unit6(column - RIGID * child);
            whole = add6(whole, shift_load(load, offset));
            shifts = add6(shifts, shift_load(shift, offset));
            carried = add6(carried, shift_load(unit, offset));
            // A little more, as a child that is the only one free would repeat its parent's motion.
            load = mad6(load, column < RIGID ? 1 : (real)1.25, shift);
        }
        store6(matrix + (size_t)child * RIGID, load);
        store6(factor + (size_t)child * RIGID, unit);
    }
    store6(matrix, add6(whole, shifts));
    store6(factor, carried);
    if (column < RIGID)
        store6(record + PARENT_BLOCKS + (size_t)column * RIGID, whole);
}

// One column of the parent's couplings, on its own level and those above.
INLINE void sum_couplings(const context *c, const subtree *t, unsigned level, unsigned parent,
                          size_t at)
{
    real6 sum = zero6();
    for (unsigned child = 0; child < child_count(t, level, parent); child++) {
        const real6 load = load6(node_blocks(c, t, level - 1, CHILDREN * parent + child) + at);
        sum = add6(sum, shift_load(load, child_offset(c, t, level, parent, child)));
    }
    store6(node_blocks(c, t, level, parent) + at, sum);
}

// A step of Gaussian elimination on one column of [H' B H, H'], which ends as [D L', L^-1 H']. A
// motion with no pivot gets no correction, and nor does the parent's own unless it is the root.
INLINE void eliminate(GLOBAL real *record, unsigned pivot, unsigned column, bool is_root)
{
    GLOBAL const real *lower = record + PARENT_MATRIX + (size_t)pivot * FAMILY;
    GLOBAL real *own = record + PARENT_MATRIX + (size_t)column * FAMILY;
    const real inverse = lower[pivot] > (real)1e-36 ? 1 / lower[pivot] : 0;
    if (column == pivot)
        record[PARENT_WEIGHTS + pivot] = pivot >= RIGID || is_root ? inverse : 0;
    const real multiple = column > pivot ? inverse * own[pivot] : 0;
    for (unsigned row = pivot + 1; multiple != 0 && row < FAMILY; row++)
        own[row] -= multiple * lower[row];
}

KERNEL(coarsen)
{
    ENTER(c);
    const subtree t = subtree_of(&c, id == KERNEL_COARSEN_UPPER);
    for (unsigned level = t.low + 1; level <= t.high; level++) {
        const unsigned base = first_node(&t, level), count = node_count(&t, level);
        const unsigned columns = (t.height - level) * (CHILDREN - 1) * RIGID;
        FOR_PLACES (place, count * FAMILY)
            assemble_column(&c, &t, level, base + place / FAMILY, place % FAMILY);
        FOR_PLACES (place, count * columns)
            sum_couplings(&c, &t, level, base + place / columns,
                          coupling_block(level, 0) + (size_t)(place % columns) * RIGID);
        for (unsigned pivot = 0; pivot < FAMILY; pivot++) {
            SYNC();
            FOR_PLACES (place, count * 2 * FAMILY)
                eliminate(parent_record(&c, &t, level, base + place / (2 * FAMILY)), pivot,
                          place % (2 * FAMILY), level == t.height);
        }
    }
}

#endif
