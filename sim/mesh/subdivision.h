// A bisected mesh in the input's own numbering, of its vertices or of its UVs. Where that has a
// cut, as at a welded border or a seam of the texture, each side gets its own copy of a midpoint.
#pragma once

#include "sim/mesh/tears.h"

#define NO_VERTEX UINT32_MAX

typedef struct made_vertex {
    uint32_t node;
    uint32_t ends[2]; // earlier vertices, ascending; for a tear, twice the one that it has left
    uint32_t other;   // the copy of the same node that was made before, or NO_VERTEX
} made_vertex;

typedef struct subdivision {
    uint32_t given_count;
    LIST(made_vertex) made; // numbered after the given ones
    uint32_t face_count;
    const uint32_t
        *faces; // (face_count x 3) the given corners if the tree has no levels, or else these:
    index_list corners;
    node_map moved; // the vertices that tears have wholly given to a copy, and its node
} subdivision;

// `corners` are those of the tree's given faces. What lies beside a corner that is NO_VERTEX is so
// too. `torn` may be NULL. `s` is zeroed or was made before. False if there is no memory.
bool subdivision_make(subdivision *s, const bisection *tree, const node_map *present,
                      const tears *torn, const uint32_t *corners, uint32_t given_count);
void subdivision_free(subdivision *s);
