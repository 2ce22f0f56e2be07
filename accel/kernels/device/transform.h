// Applying the hierarchical basis: loads go up the tree, and motions come down in their place.
#ifndef ACCEL_KERNELS_DEVICE_TRANSFORM_H
#define ACCEL_KERNELS_DEVICE_TRANSFORM_H

#include "accel/kernels/device/tree.h"

INLINE real6 node_vector(const context *c, const subtree *t, unsigned level, unsigned k)
{
    if (level > 0)
        return load6(parent_record(c, t, level, k) + PARENT_VECTOR);
    GLOBAL const real4 *own = c->coarse + (size_t)2 * (t->first_slice + k);
    return make6(narrow(own[0]), narrow(own[1]));
}

// One of the coefficients D^-1 L^-1 H' f. The first also sums the parent's load.
INLINE void analyse(const context *c, const subtree *t, unsigned level, unsigned parent,
                    unsigned row)
{
    GLOBAL real *record = parent_record(c, t, level, parent);
    real6 whole = zero6();
    real sum = 0;
    for (unsigned child = 0; child < child_count(t, level, parent); child++) {
        const real6 load = node_vector(c, t, level - 1, CHILDREN * parent + child);
        GLOBAL const real *g = record + PARENT_FACTOR + (size_t)child * RIGID * FAMILY + row;
        const size_t n = FAMILY;
        sum += dot6(make6(make3(g[0], g[n], g[2 * n]), make3(g[3 * n], g[4 * n], g[5 * n])), load);
        if (row == 0)
            whole = add6(whole, shift_load(load, child_offset(c, t, level, parent, child)));
    }
    record[PARENT_COEFFICIENTS + row] = record[PARENT_WEIGHTS + row] * sum;
    if (row == 0)
        store6(record + PARENT_VECTOR, whole);
}

// A child's motion: its parent's, plus its share of H L^-T times the coefficients. A slice also
// gets its share of r' P^-1 r.
INLINE void synthesise(const context *c, const subtree *t, unsigned level, unsigned node)
{
    const unsigned parent = node / CHILDREN, child = node % CHILDREN;
    GLOBAL const real *record = parent_record(c, t, level, parent);
    GLOBAL const real *g = record + PARENT_FACTOR + (size_t)child * RIGID * FAMILY;
    real6 motion = zero6();
    if (level < t->height)
        motion =
            shift_motion(load6(record + PARENT_VECTOR), child_offset(c, t, level, parent, child));
    for (unsigned row = 0; row < FAMILY; row += RIGID)
        motion = add6(
            motion, apply6_transposed(g + row, FAMILY, load6(record + PARENT_COEFFICIENTS + row)));
    if (level > 1) {
        store6(parent_record(c, t, level - 1, node) + PARENT_VECTOR, motion);
        return;
    }
    GLOBAL real4 *own = c->coarse + (size_t)2 * (t->first_slice + node);
    c->sums[t->first_slice + node] = own[0].w + dot6(node_vector(c, t, 0, node), motion);
    own[0] = widen(motion.linear, 0);
    own[1] = widen(motion.angular, 0);
}

KERNEL(transform)
{
    ENTER(c);
    const subtree t = subtree_of(&c, id == KERNEL_TURN_UPPER);
    const unsigned rises_to = id == KERNEL_DESCEND ? t.low : t.high;
    const unsigned falls_from = id == KERNEL_ASCEND ? t.low : t.high;
    for (unsigned level = t.low + 1; level <= rises_to; level++) {
        FOR_PLACES (place, node_count(&t, level) * FAMILY)
            analyse(&c, &t, level, first_node(&t, level) + place / FAMILY, place % FAMILY);
        SYNC();
    }
    for (unsigned level = falls_from; level > t.low; level--) {
        FOR_PLACES (place, node_count(&t, level - 1))
            synthesise(&c, &t, level, first_node(&t, level - 1) + place);
        SYNC();
    }
}

#endif
