// Applying one tier of the hierarchical basis: its leaves' loads f become motions.
//
// With G a parent's factor, its children move by G' G f, and carry along all that is under them.
// Loads go up without the factors, so every parent then does that at once.
#ifndef ACCEL_KERNELS_DEVICE_TRANSFORM_H
#define ACCEL_KERNELS_DEVICE_TRANSFORM_H

#include "accel/kernels/device/tree.h"

// ---- Vectors between the tiers -----------------------------------------------------------------

INLINE GLOBAL real4 *node_vector(const context *c, const tree *t, unsigned level, unsigned k)
{
    return level == 0 ? c->coarse + (size_t)2 * (t->first_slice + k)
                      : (GLOBAL real4 *)(parent_record(c, t, level, k) + PARENT_VECTOR);
}

INLINE real6 load_vector(GLOBAL const real4 *v)
{
    return make6(narrow(v[0]), narrow(v[1]));
}

INLINE void store_vector(GLOBAL real4 *v, real6 value)
{
    v[0] = widen(value.linear, 0);
    v[1] = widen(value.angular, 0);
}

// Each slice of a segment moves with its ancestors among the upper tiers' leaves.
INLINE void add_upper_motions(const context *c, segment s)
{
    const tree t = tree_of(c, s);
    FOR_PLACES (place, s.end - s.first) {
        const unsigned slice = s.first - s.piece_first + place;
        real6 motion = load_vector(node_vector(c, &t, 0, slice));
        for (unsigned tier = 1; tier_floor(tier) < t.height; tier++) {
            const unsigned level = tier_floor(tier), k = slice >> 2 * level;
            motion = add6(motion, shift_motion(load_vector(node_vector(c, &t, level, k)),
                                               between_slices(c, &t, k << 2 * level, slice)));
        }
        store_vector(node_vector(c, &t, 0, slice), motion);
    }
}

// ---- Within a tier -----------------------------------------------------------------------------

enum { TIER_LEAVES = 1 << 2 * TIER_LEVELS, TIER_PARENTS = (TIER_LEAVES - 1) / (CHILDREN - 1) };

// A group's nodes have places in its own memory: the leaves, and then the parents level by level.
// It has no leaves where there is nothing to do.
typedef struct subtree {
    unsigned floor, levels; // the level of the leaves, and how many are above
    unsigned first_leaf, leaves, parents;
    bool has_root;
} subtree;

typedef struct parent_links {
    GLOBAL const real *factor;
    unsigned short first_child, last_child; // places
    unsigned short above;                   // its own parent, among the parents
} parent_links;

typedef struct tier_memory {
    real vectors[TIER_LEAVES + TIER_PARENTS][RIGID]; // loads, and then motions beyond the parent's
    real coefficients[(TIER_PARENTS - 1) * KEPT_ROWS + FAMILY]; // G f
    real sums[TIER_PARENTS];                                    // of r' P^-1 r
    parent_links links[TIER_PARENTS];
} tier_memory;

INLINE subtree own_subtree(const context *c, const tree *t, segment s)
{
    const unsigned most = 1U << 2 * (c->end - c->first), node = own_node(c, s);
    subtree b = {c->first, 0, node * most, 0, 0, c->end >= t->height};
    if (is_solving(c, GROUP) && c->first < t->height && node < nodes_over(t->slices, c->end)) {
        b.levels = least_of(c->end, t->height) - c->first;
        b.leaves = least_of(nodes_over(t->slices, c->first) - b.first_leaf, most);
        for (unsigned rise = 1; rise <= TIER_LEVELS; rise++)
            b.parents += rise <= b.levels ? nodes_over(b.leaves, rise) : 0;
    }
    return b;
}

INLINE parent_links link_parent(const context *c, const tree *t, const subtree *b, unsigned parent)
{
    unsigned rise = 1, k = parent, below = 0, count = b->leaves;
    for (; k >= nodes_over(count, 1); rise++) {
        below += count;
        count = nodes_over(count, 1);
        k -= count;
    }
    const parent_links links = {
        parent_record(c, t, b->floor + rise, (b->first_leaf >> 2 * rise) + k) + PARENT_FACTOR,
        (unsigned short)(below + CHILDREN * k),
        (unsigned short)(below + least_of(CHILDREN * k + CHILDREN, count) - 1),
        (unsigned short)(parent - k + nodes_over(count, 1) + k / CHILDREN)};
    return links;
}

INLINE real6 shared_vector(LOCAL const tier_memory *m, unsigned place)
{
    LOCAL const real *v = m->vectors[place];
    return make6(make3(v[0], v[1], v[2]), make3(v[3], v[4], v[5]));
}

INLINE void share_vector(LOCAL tier_memory *m, unsigned place, real6 value)
{
    LOCAL real *v = m->vectors[place];
    v[0] = value.linear.x, v[1] = value.linear.y, v[2] = value.linear.z;
    v[3] = value.angular.x, v[4] = value.angular.y, v[5] = value.angular.z;
}

// From the centre of the node so many levels over a leaf to that of the leaf.
INLINE real3 leaf_offset(const context *c, const tree *t, const subtree *b, unsigned leaf,
                         unsigned rise)
{
    const unsigned slice = (b->first_leaf + leaf) << 2 * b->floor, bits = 2 * (b->floor + rise);
    return between_slices(c, t, slice >> bits << bits, slice);
}

// Of node k of its level, which is that parent.
INLINE void sum_loads(const context *c, const tree *t, const subtree *b, LOCAL tier_memory *m,
                      unsigned rise, unsigned k, unsigned parent)
{
    const unsigned first = m->links[parent].first_child, last = m->links[parent].last_child - first;
    real6 whole = shared_vector(m, first);
    for (unsigned child = 1; child < CHILDREN; child++) {
        const unsigned n = least_of(child, last), leaf = (CHILDREN * k + n) << 2 * (rise - 1);
        const real6 load =
            shift_load(shared_vector(m, first + n), leaf_offset(c, t, b, leaf, rise));
        whole = child <= last ? add6(whole, load) : whole;
    }
    share_vector(m, b->leaves + parent, whole);
}

// A missing child's columns are zero, so the last one's load may stand in for it.
INLINE real coefficient(LOCAL const tier_memory *m, unsigned parent, unsigned row)
{
    const parent_links own = m->links[parent];
    real sum = 0;
    for (unsigned child = 0; child < CHILDREN; child++) {
        GLOBAL const real *g = own.factor + (size_t)child * RIGID * FAMILY + row;
        const size_t n = FAMILY;
        sum += dot6(make6(make3(g[0], g[n], g[2 * n]), make3(g[3 * n], g[4 * n], g[5 * n])),
                    shared_vector(m, least_of(own.first_child + child, own.last_child)));
    }
    return sum;
}

INLINE real dot4(real4 g, LOCAL const real *v)
{
    return g.x * v[0] + g.y * v[1] + g.z * v[2] + g.w * v[3];
}

// One component of a child's motion beyond its parent's.
INLINE void find_motion(LOCAL tier_memory *m, unsigned parent, unsigned column, bool is_root)
{
    const parent_links own = m->links[parent];
    GLOBAL const real4 *g = (GLOBAL const real4 *)(own.factor + (size_t)column * FAMILY);
    LOCAL const real *v = m->coefficients + (size_t)parent * KEPT_ROWS;
    real sum = 0;
    for (size_t k = 0; k < KEPT_ROWS / 4; k++)
        sum += dot4(g[k], v + 4 * k);
    if (is_root)
        sum += dot4(g[KEPT_ROWS / 4], v + KEPT_ROWS);
    if (own.first_child + column / RIGID <= own.last_child)
        m->vectors[own.first_child + column / RIGID][column % RIGID] = sum;
}

// A parent's share of r' P^-1 r is |G f|^2. Block Jacobi's comes with the slices' loads.
INLINE real parent_sum(const context *c, const tree *t, const subtree *b,
                       LOCAL const tier_memory *m, unsigned parent)
{
    LOCAL const real *v = m->coefficients + (size_t)parent * KEPT_ROWS;
    real sum = 0;
    for (unsigned row = 0; row < FAMILY; row++)
        if (row < KEPT_ROWS || (b->has_root && parent + 1 == b->parents))
            sum += v[row] * v[row];
    for (unsigned leaf = CHILDREN * parent; leaf < CHILDREN * parent + CHILDREN; leaf++)
        if (b->floor == 0 && leaf < b->leaves)
            sum += node_vector(c, t, 0, b->first_leaf + leaf)->w;
    return sum;
}

INLINE real6 leaf_motion(const context *c, const tree *t, const subtree *b,
                         LOCAL const tier_memory *m, unsigned leaf)
{
    real6 motion = shared_vector(m, leaf);
    for (unsigned rise = 1, parent = leaf / CHILDREN; rise < b->levels; rise++) {
        motion = add6(motion, shift_motion(shared_vector(m, b->leaves + parent),
                                           leaf_offset(c, t, b, leaf, rise)));
        parent = m->links[parent].above;
    }
    return motion;
}

KERNEL(transform)
{
    SHARED tier_memory m;
    ENTER(c);
    const segment s = segments[GROUP];
    const tree t = tree_of(&c, s);
    const subtree b = own_subtree(&c, &t, s);
    GLOBAL real *own_sum = segment_scalars(&c, GROUP) + SEGMENT_SUM;
    const total so_far = b.floor == 0 || THREAD + 1 < THREADS ? 0 : (total)*own_sum;
    FOR_PLACES (leaf, b.leaves)
        share_vector(&m, leaf, load_vector(node_vector(&c, &t, b.floor, b.first_leaf + leaf)));
    FOR_LAST_PLACES (parent, b.parents)
        m.links[parent] = link_parent(&c, &t, &b, parent);
    SYNC();
    for (unsigned rise = 1, base = 0; rise <= TIER_LEVELS; base += nodes_over(b.leaves, rise++)) {
        FOR_PLACES (k, rise <= b.levels ? nodes_over(b.leaves, rise) : 0)
            sum_loads(&c, &t, &b, &m, rise, k, base + k);
        SYNC();
    }
    FOR_PLACES (place, b.parents * KEPT_ROWS + (b.has_root && b.leaves ? FAMILY - KEPT_ROWS : 0)) {
        const unsigned parent = least_of(place / KEPT_ROWS, b.parents - 1);
        m.coefficients[place] = coefficient(&m, parent, place - parent * KEPT_ROWS);
    }
    SYNC();
    FOR_PLACES (place, b.parents * FAMILY)
        find_motion(&m, place / FAMILY, place % FAMILY,
                    b.has_root && place / FAMILY + 1 == b.parents);
    FOR_LAST_PLACES (parent, b.parents)
        m.sums[parent] = parent_sum(&c, &t, &b, &m, parent);
    SYNC();
    FOR_PLACES (leaf, b.leaves)
        store_vector(node_vector(&c, &t, b.floor, b.first_leaf + leaf),
                     leaf_motion(&c, &t, &b, &m, leaf));
    FOR_LAST_PLACES (once, b.leaves > 0) {
        total sum = so_far;
        for (unsigned parent = 0; parent < b.parents; parent++)
            sum += (total)m.sums[parent];
        *own_sum = (real)sum;
        if (!b.has_root)
            store_vector(node_vector(&c, &t, end, own_node(&c, s)),
                         shared_vector(&m, b.leaves + b.parents - 1));
    }
}

#endif
