// The tree of aggregates over a piece's slices; see solver/precond/hierarchical.c.
//
// Node k of level l stands for the piece's slices from k 4^l on, and turns about the centre of the
// first. A work-group has one segment, and so the three lowest levels of parents over it; the group
// of a piece's first segment also has all the levels above.
#ifndef ACCEL_KERNELS_DEVICE_TREE_H
#define ACCEL_KERNELS_DEVICE_TREE_H

#include "accel/kernels/device/group.h"
#include "accel/kernels/device/rigid.h"

// The part of a tree that a group works on.
typedef struct subtree {
    unsigned first_slice, slices, first_parent; // of the piece
    unsigned height;                            // the level of its root
    unsigned first, end;                        // slices, counted within the piece
    unsigned low, high;                         // the levels of its lowest and highest nodes
    size_t block_fields;                        // of a node
} subtree;

// It has no levels where there is nothing to do.
INLINE subtree subtree_of(const context *c, bool is_upper)
{
    const segment s = c->segments[GROUP];
    const unsigned slices = s.piece_end - s.piece_first, height = tree_height(slices);
    const unsigned split = height < SEGMENT_LEVELS ? height : SEGMENT_LEVELS;
    const bool is_done =
        c->of_segments[(size_t)s.island_first * SEGMENT_FIELDS + SEGMENT_STATUS] != ISLAND_SOLVING;
    const unsigned low = is_upper ? split : 0;
    const subtree t = {s.piece_first,
                       slices,
                       s.first_parent,
                       height,
                       s.first - s.piece_first,
                       is_upper ? slices : s.end - s.piece_first,
                       low,
                       is_done || (is_upper && s.first > s.piece_first) ? low
                       : is_upper                                       ? height
                                                                        : split,
                       node_block_fields((unsigned)c->slots[SLOT_TREE_HEIGHT])};
    return t;
}

INLINE unsigned first_node(const subtree *t, unsigned level)
{
    return t->first >> 2 * level;
}

INLINE unsigned node_count(const subtree *t, unsigned level)
{
    return nodes_over(t->end, level) - first_node(t, level);
}

INLINE unsigned child_count(const subtree *t, unsigned level, unsigned parent)
{
    const unsigned left = nodes_over(t->slices, level - 1) - CHILDREN * parent;
    return left < CHILDREN ? left : CHILDREN;
}

// By parent_field.
INLINE GLOBAL real *parent_record(const context *c, const subtree *t, unsigned level, unsigned k)
{
    size_t index = t->first_parent + k;
    for (unsigned below = 1; below < level; below++)
        index += nodes_over(t->slices, below);
    return c->parents + index * (PARENT_BLOCKS + t->block_fields);
}

// Its diagonal block, and then those of coupling_block.
INLINE GLOBAL real *node_blocks(const context *c, const subtree *t, unsigned level, unsigned k)
{
    return level == 0 ? c->slice_blocks + (t->first_slice + k) * t->block_fields
                      : parent_record(c, t, level, k) + PARENT_BLOCKS;
}

// Where a node has its load per motion of an earlier sibling of its ancestor on some level.
INLINE size_t coupling_block(unsigned level, unsigned sibling)
{
    return (size_t)(1 + (CHILDREN - 1) * level + sibling) * RIGID_BLOCK;
}

// From the centre of one slice to that of another.
INLINE real3 between_slices(const context *c, const subtree *t, unsigned from, unsigned to)
{
    return sub3(narrow(c->centres[t->first_slice + to]), narrow(c->centres[t->first_slice + from]));
}

// From a parent's centre to that of one of its children.
INLINE real3 child_offset(const context *c, const subtree *t, unsigned level, unsigned parent,
                          unsigned child)
{
    return between_slices(c, t, parent << 2 * level,
                          (CHILDREN * parent + child) << 2 * (level - 1));
}

#endif
