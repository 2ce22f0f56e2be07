// The tears in a bisected mesh. Where one parts the faces round a node, all but one of the parts
// get a copy of it, and a table says which corners have that.
//
// The table names faces by their origins, so one with a torn corner is neither split nor merged.
#pragma once

#include "sim/mesh/bisection.h"

// Copies are nodes, named in the order they were made.
#define FIRST_COPY (15U << LEVEL_SHIFT)

typedef struct tears {
    index_list sources; // the node that each copy was parted from
    node_map corners;   // by corner_key: the copy there, counted from 1
} tears;

static inline bool node_is_copy(uint32_t node)
{
    return node >= FIRST_COPY && node != NO_NODE;
}

// Corners count as a bisector gives them.
static inline uint32_t corner_key(const bisection *tree, face_origin o, uint32_t corner)
{
    return 3 * (2 * tree->places * o.face + o.place) + corner;
}

// The copy at a corner, or NO_NODE.
static inline uint32_t tears_copy_at(const tears *t, const bisection *tree, face_origin o,
                                     uint32_t corner)
{
    const uint32_t counted = node_map_get(&t->corners, corner_key(tree, o, corner));
    return counted > 0 ? FIRST_COPY + counted - 1 : NO_NODE;
}

// The node of the tree that another is, or is a copy of.
static inline uint32_t tears_original(const tears *t, uint32_t node)
{
    while (node_is_copy(node))
        node = t->sources.items[node - FIRST_COPY];
    return node;
}

static inline void tears_free(tears *t)
{
    LIST_FREE(&t->sources);
    node_map_free(&t->corners);
}
