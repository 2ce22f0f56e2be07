// The edges of a triangle mesh, and the faces along each, by counting sort.
//
// Side 3 f + k is the side of face f opposite its corner k, from corner k + 1 to corner k + 2.
#pragma once

#include <stdint.h>

#include "accel/host/pool.h"

typedef struct mesh_edge {
    uint32_t ends[2];      // ascending
    uint32_t first, count; // its run in `sides`
} mesh_edge;

typedef GLOBAL struct edge_table {
    uint32_t edge_count;
    GLOBAL mesh_edge *edges;    // (edge_count) sorted by ends[0], then ends[1]
    GLOBAL uint32_t *sides;     // (face_count x 3) grouped by edge, and ascending within each group
    GLOBAL uint32_t *side_edge; // (face_count x 3) the edge that each side lies on
} edge_table;

#define NO_PARTICLE UINT32_MAX
#define NO_SIDE UINT32_MAX
#define NO_EDGE UINT32_MAX

// Takes linear time. The table lives in `memory`. False if memory runs out.
bool edge_table_build(const uint32_t *faces, uint32_t face_count, uint32_t vertex_count,
                      pool *memory, edge_table *table);

// The edge between two vertices, given in either order, or NO_EDGE.
uint32_t edge_table_find(const edge_table *table, uint32_t a, uint32_t b);

// The corner at which a side starts, as an index into the faces.
INLINE uint32_t side_start(uint32_t side)
{
    return side % 3 == 2 ? side - 2 : side + 1;
}

INLINE uint32_t side_end(uint32_t side)
{
    return side % 3 == 0 ? side + 2 : side - 1;
}

// The other side on the same edge; NO_SIDE unless that edge has exactly two faces.
INLINE uint32_t side_twin(const edge_table *table, uint32_t side)
{
    GLOBAL const mesh_edge *edge = &table->edges[table->side_edge[side]];
    if (edge->count != 2)
        return NO_SIDE;
    GLOBAL const uint32_t *pair = &table->sides[edge->first];
    return pair[0] == side ? pair[1] : pair[0];
}
