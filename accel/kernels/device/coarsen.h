// The parents of the hierarchical basis: their Galerkin blocks and factors. A group has one.
//
// A parent's 24 unknowns are its own motion, and then what each child but the first has beyond it.
// H takes those to the children's motions. With B the children's matrix and H' B H = L D L', its
// factor is G = D^-1/2 L^-1 H'.
#ifndef ACCEL_KERNELS_DEVICE_COARSEN_H
#define ACCEL_KERNELS_DEVICE_COARSEN_H

#include "accel/kernels/device/tree.h"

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
INLINE real6 sibling_term(const context *c, const tree *t, unsigned level, unsigned parent,
                          unsigned child, unsigned other, real6 motion)
{
    const unsigned later = child > other ? child : other, earlier = child + other - later;
    GLOBAL const real *b = node_blocks(c, t, level - 1, CHILDREN * parent + later) +
                           (child == other ? 0 : coupling_block(level - 1, earlier));
    return child >= other ? apply6(b, RIGID, motion) : apply6_transposed(b, RIGID, motion);
}

// One child's part of a column of B H.
INLINE real6 child_load(const context *c, const tree *t, unsigned level, unsigned parent,
                        unsigned column, unsigned child)
{
    const unsigned count = child_count(t, level, parent);
    const unsigned end = column < RIGID ? count : least_of(column / RIGID + 1, count);
    real6 load = zero6();
    for (unsigned other = column / RIGID; child < count && other < end; other++) {
        const real6 motion = child_motion(column, other, child_offset(c, t, level, parent, other));
        load = add6(load, sibling_term(c, t, level, parent, child, other, motion));
    }
    return load;
}

// ---- The blocks --------------------------------------------------------------------------------

// One column of the parent's couplings, on its own level and those above.
INLINE void sum_couplings(const context *c, const tree *t, unsigned level, unsigned parent,
                          size_t at)
{
    real6 sum = zero6();
    for (unsigned child = 0; child < child_count(t, level, parent); child++) {
        const real6 load = load6(node_blocks(c, t, level - 1, CHILDREN * parent + child) + at);
        sum = add6(sum, shift_load(load, child_offset(c, t, level, parent, child)));
    }
    store6(node_blocks(c, t, level, parent) + at, sum);
}

// A root needs none.
KERNEL(coarsen)
{
    SHARED real6 loads[RIGID][CHILDREN];
    ENTER(c);
    const segment s = segments[own_segment(&c)];
    const tree t = tree_of(&c, s);
    const unsigned level = end, parent = own_node(&c, s);
    const bool exists = level < t.height && parent < nodes_over(t.slices, level);
    const unsigned count = exists ? child_count(&t, level, parent) : 0;
    FOR_PLACES (place, count * RIGID) {
        const unsigned child = place / RIGID, column = place % RIGID;
        loads[column][child] = shift_load(child_load(&c, &t, level, parent, column, child),
                                          child_offset(&c, &t, level, parent, child));
    }
    FOR_LAST_PLACES (place, exists ? (t.height - level) * (CHILDREN - 1) * RIGID : 0)
        sum_couplings(&c, &t, level, parent, coupling_block(level, 0) + (size_t)place * RIGID);
    SYNC();
    FOR_PLACES (column, exists ? RIGID : 0) {
        real6 whole = zero6();
        for (unsigned child = 0; child < count; child++)
            whole = add6(whole, loads[column][child]);
        store6(node_blocks(&c, &t, level, parent) + (size_t)column * RIGID, whole);
    }
}

// ---- The factors -------------------------------------------------------------------------------

// The rows of H go below those of H' B H, and Cholesky's method then turns them into those of G'.
typedef struct family {
    real matrix[2 * FAMILY][FAMILY + 1]; // each row starts in another bank
} family;

INLINE void set_column(LOCAL family *f, unsigned column, unsigned first, real6 value)
{
    f->matrix[first][column] = value.linear.x;
    f->matrix[first + 1][column] = value.linear.y;
    f->matrix[first + 2][column] = value.linear.z;
    f->matrix[first + 3][column] = value.angular.x;
    f->matrix[first + 4][column] = value.angular.y;
    f->matrix[first + 5][column] = value.angular.z;
}

INLINE void assemble_column(const context *c, const tree *t, unsigned level, unsigned parent,
                            unsigned column, LOCAL family *f)
{
    real6 whole = zero6(), shifts = whole;
    for (unsigned child = 0; child < CHILDREN; child++) {
        real6 load = child_load(c, t, level, parent, column, child), motion = zero6();
        if (child < child_count(t, level, parent)) {
            const real3 offset = child_offset(c, t, level, parent, child);
            motion = child_motion(column, child, offset);
            const real6 shift =
                shift_term(node_blocks(c, t, level - 1, CHILDREN * parent + child), motion);
            whole = add6(whole, shift_load(load, offset));
            shifts = add6(shifts, shift_load(shift, offset));
            // A little more, as a child that is the only one free would repeat its parent's motion.
            load = mad6(load, column < RIGID ? 1 : (real)1.25, shift);
        }
        set_column(f, column, child * RIGID, load);
        set_column(f, column, FAMILY + child * RIGID, motion);
    }
    set_column(f, column, 0, add6(whole, shifts));
}

// Every row finds the pivot for itself, which saves a barrier. A motion with no pivot gets no
// correction.
INLINE void factor_entry(LOCAL family *f, unsigned row, unsigned column)
{
    real pivot = f->matrix[column][column], entry = f->matrix[row][column];
    for (unsigned k = 0; k < column; k++) {
        pivot -= f->matrix[column][k] * f->matrix[column][k];
        entry -= f->matrix[row][k] * f->matrix[column][k];
    }
    f->matrix[row][column] = pivot > (real)1e-36 ? entry / (real)sqrt(pivot) : 0;
}

// Each segment has a group for each parent over it, and one for a parent above the segments. There
// are fewer of those than segments.
KERNEL(factor_parents)
{
    SHARED family f;
    ENTER(c);
    const segment s = segments[GROUP / (SEGMENT_PARENTS + 1)];
    const tree t = tree_of(&c, s);
    const unsigned index = (s.first - s.piece_first) / SEGMENT_SLICES;
    const bool is_upper = GROUP % (SEGMENT_PARENTS + 1) == SEGMENT_PARENTS;
    const unsigned leaves = is_upper ? t.slices : SEGMENT_SLICES;
    unsigned level = is_upper ? SEGMENT_LEVELS + 1 : 1;
    unsigned parent = is_upper ? index : GROUP % (SEGMENT_PARENTS + 1);
    for (; level <= t.height && parent >= nodes_over(leaves, level); level++)
        parent -= nodes_over(leaves, level);
    parent += is_upper ? 0 : index * nodes_over(SEGMENT_SLICES, level);
    const bool exists = level <= t.height && parent < nodes_over(t.slices, level);
    FOR_PLACES (column, exists ? FAMILY : 0)
        assemble_column(&c, &t, level, parent, column, &f);
    SYNC();
    for (unsigned column = 0; column < FAMILY; column++) {
        FOR_PLACES (place, exists ? 2 * FAMILY - 1 - column : 0)
            factor_entry(&f, column + 1 + place, column);
        SYNC();
    }
    // The parent's own motion gets no correction unless it is the root.
    FOR_PLACES (place, exists ? FAMILY * FAMILY : 0) {
        const unsigned row = (place + RIGID) % FAMILY;
        parent_record(&c, &t, level, parent)[PARENT_FACTOR + place] =
            row >= RIGID || level == t.height ? f.matrix[FAMILY + place / FAMILY][row] : 0;
    }
}

#endif
