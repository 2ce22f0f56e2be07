// Adds particles on the edges of a mesh, and splits the faces at them.
#pragma once

#include "sim/mesh/repair/repair.h"

typedef struct edge_point {
    uint32_t edge;
    double along;  // from its first end, as a share
    uint32_t next; // on the same edge, further along; counted from 1, and 0 for none
} edge_point;

// Point k becomes the mesh's particle_count + k, and its vertex_count + k.
typedef struct edge_points {
    edge_table edges; // of the mesh as it was
    uint32_t *first;  // (edges) like `next`
    LIST(edge_point) list;
} edge_points;

// These are false if there is no memory. Free the list in any case.
bool edge_points_open(edge_points *p, const clean_mesh *mesh, pool *scratch);

// A point that is already within `reach` serves in place of a new one.
bool edge_points_add(edge_points *p, uint32_t edge, double along, double reach, uint32_t *index);

// The mesh gets new arrays in `memory`. `side_origins` gets, in `scratch`, the old side that each
// side is a part of, or NO_SIDE.
bool edge_points_split(const edge_points *p, clean_mesh *mesh, uint32_t vertex_count, pool *memory,
                       uint32_t **side_origins, pool *scratch);
