// The nodes of one mesh in an order that depends on that mesh alone: the given ones, and then the
// midpoints, level by level, and within a level by the ranks of their ends. Last come the copies
// that tears have made, each as a midpoint with its source at both ends.
#pragma once

#include "sim/mesh/tears.h"

typedef struct ranked_midpoint {
    uint32_t node;
    uint32_t ends[2]; // ranks, ascending
} ranked_midpoint;

// A given node's rank is its own number.
typedef struct ranking {
    uint32_t given_count, count;
    LIST(ranked_midpoint) midpoints; // from rank given_count on
    node_map ranks;                  // of the midpoints
} ranking;

// `present` holds the midpoints of a mesh. `r` is to be freed whatever the result, which is false
// if there is no memory.
bool ranking_make(ranking *r, const bisection *tree, const node_map *present);
bool ranking_add_copies(ranking *r, const tears *torn);
void ranking_free(ranking *r);

// NO_NODE for a midpoint that is not in the mesh.
static inline uint32_t rank_of(const ranking *r, uint32_t node)
{
    if (node < r->given_count)
        return node;
    const uint32_t rank = node_map_get(&r->ranks, node);
    return rank > 0 ? rank : NO_NODE;
}

static inline uint32_t ranked_node(const ranking *r, uint32_t rank)
{
    return rank < r->given_count ? rank : r->midpoints.items[rank - r->given_count].node;
}
