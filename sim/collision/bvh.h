// A bounding volume hierarchy (BVH): a binary AABB tree that is built once and then refitted. Its
// leaves are patches of up to 16 triangles. Each vertex and edge has one owner, as with
// representative triangles (Curtis, Tamstorf and Manocha 2008), so that no pair is found twice.
#pragma once

#include "accel/host/pool.h"
#include "accel/offload/mirror.h"
#include "sim/collision/patching.h"
#include "sim/math/aabb.h"

enum { MAX_TREE_LEVELS = 32 };

typedef struct patch {
    uint32_t first_vertex;                     // in the surface's `vertices`; its own come first
    uint32_t first_neighbour, neighbour_count; // patches that share a vertex, itself included
    uint8_t vertex_count, own_vertex_count, edge_count, face_count;
    uint8_t edges[PATCH_CORNERS][2]; // into its vertices
    uint8_t faces[PATCH_FACES][3];
    bool on_border;
} patch;

// Node k of a level is over nodes 2k and 2k + 1 of the level below; level 0 is the patches.
typedef GLOBAL struct patch_bvh {
    uint32_t patch_count;
    GLOBAL patch *patches;
    GLOBAL uint32_t *vertices;
    GLOBAL uint64_t
        *incidence; // for each of those, a bit for each face and then each edge that it is on
    uint32_t least_vertex, vertex_span; // the range that they lie in
    GLOBAL uint32_t *neighbours;
    uint32_t level_count;
    GLOBAL swept_aabb *levels[MAX_TREE_LEVELS];
} patch_bvh;

// With no faces, the mesh's one or two points are a point or an edge. The surface lives in
// `memory`, with its boxes around the points. False if memory runs out.
bool bvh_build(patch_bvh *s, const bvh_mesh *mesh, pool *memory);

// Without this, no patch has neighbours.
bool bvh_find_neighbours(patch_bvh *s, pool *memory);

// Its boxes start blank.
void bvh_mirror(const patch_bvh *s, mirror *m);

INLINE uint32_t bvh_level_size(const patch_bvh *s, uint32_t level)
{
    return ((s->patch_count - 1) >> level) + 1;
}

// Makes the boxes of some levels from those below, with all the threads of a group. It does those
// under one node of the highest.
INLINE void bvh_refit_levels(const patch_bvh *s, span levels, uint32_t top)
{
    FOR_SPAN (level, levels) {
        GLOBAL const swept_aabb *below = s->levels[level - 1];
        GLOBAL swept_aabb *own = s->levels[level];
        const uint32_t last = bvh_level_size(s, level - 1) - 1;
        FOR_EACH (k, span_of(top, 1U << (levels.end - 1 - level), last / 2 + 1)) {
            const swept_aabb a = below[(size_t)2 * k], b = below[min_u32(2 * k + 1, last)];
            own[k] = (swept_aabb){{min4(a.low[0], b.low[0]), min4(a.low[1], b.low[1])},
                                  {max4(a.high[0], b.high[0]), max4(a.high[1], b.high[1])}};
        }
        SYNC();
    }
}

INLINE void bvh_refit(const patch_bvh *s)
{
    bvh_refit_levels(s, (span){1, s->level_count}, 0);
}

// A node, in a traversal that needs no stack and meets the patches in order.
typedef struct bvh_node {
    uint32_t first, level; // its first patch
} bvh_node;

// The largest that starts at a patch.
INLINE bvh_node bvh_node_from(const patch_bvh *s, uint32_t first)
{
    return (bvh_node){first, first > 0 ? trailing_zeros(first) : s->level_count - 1};
}

INLINE bvh_node bvh_node_after(const patch_bvh *s, bvh_node n, bool descends)
{
    return descends && n.level > 0 ? (bvh_node){n.first, n.level - 1}
                                   : bvh_node_from(s, n.first + (1U << n.level));
}

INLINE swept_aabb bvh_box(const patch_bvh *s, bvh_node n)
{
    return s->levels[n.level][n.first >> n.level];
}
