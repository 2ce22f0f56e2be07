// The tree of aggregates over a piece's slices; see solver/precond/hierarchical.c.
//
// Node k of level l stands for the piece's slices from k 4^l on, and turns about the centre of the
// first. The kernels that work on some levels are told the lowest and highest as `first` and `end`.
// Each group has one node of the highest, with all that lies between. Every segment has groups for
// the nodes over it, or for one node where those span segments; any that are left over do nothing.
#ifndef ACCEL_KERNELS_DEVICE_TREE_H
#define ACCEL_KERNELS_DEVICE_TREE_H

#include "accel/kernels/device/group.h"
#include "accel/kernels/device/rigid.h"

typedef struct tree {
    unsigned first_slice, slices, first_parent; // of the piece
    unsigned height;                            // the level of its root
    size_t block_fields;                        // of a node
} tree;

INLINE size_t block_fields_of(const context *c)
{
    return node_block_fields((unsigned)c->slots[SLOT_TREE_HEIGHT]);
}

INLINE tree tree_of(const context *c, segment s)
{
    const unsigned slices = s.piece_end - s.piece_first;
    const tree t = {s.piece_first, slices, s.first_parent, tree_height(slices), block_fields_of(c)};
    return t;
}

INLINE unsigned own_segment(const context *c)
{
    return GROUP / nodes_over(SEGMENT_SLICES, c->end);
}

INLINE unsigned own_node(const context *c, segment s)
{
    const unsigned groups = nodes_over(SEGMENT_SLICES, c->end);
    return (s.first - s.piece_first) / SEGMENT_SLICES * groups + GROUP % groups;
}

INLINE unsigned child_count(const tree *t, unsigned level, unsigned parent)
{
    return least_of(nodes_over(t->slices, level - 1) - CHILDREN * parent, CHILDREN);
}

// By parent_field.
INLINE GLOBAL real *parent_record(const context *c, const tree *t, unsigned level, unsigned k)
{
    size_t index = t->first_parent + k;
    for (unsigned below = 1; below < level; below++)
        index += nodes_over(t->slices, below);
    return c->parents + index * (PARENT_BLOCKS + t->block_fields);
}

// A factor's rows are those of the children beyond their parent, and then the parent's own, which
// are zero but in a root. So others need only so many, in whole real4s.
enum { RELATIVE_ROWS = FAMILY - RIGID, KEPT_ROWS = (RELATIVE_ROWS + 3) / 4 * 4 };

// Its diagonal block, and then those of coupling_block.
INLINE GLOBAL real *node_blocks(const context *c, const tree *t, unsigned level, unsigned k)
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
INLINE real3 between_slices(const context *c, const tree *t, unsigned from, unsigned to)
{
    return sub3(narrow(c->centres[t->first_slice + to]), narrow(c->centres[t->first_slice + from]));
}

// From a parent's centre to that of one of its children.
INLINE real3 child_offset(const context *c, const tree *t, unsigned level, unsigned parent,
                          unsigned child)
{
    return between_slices(c, t, parent << 2 * level,
                          (CHILDREN * parent + child) << 2 * (level - 1));
}

#endif
