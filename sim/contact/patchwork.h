// A cloth or a collider, cut into small patches under a tree of boxes.
#ifndef SIM_CONTACT_PATCHWORK_H
#define SIM_CONTACT_PATCHWORK_H

#include "accel/pool.h"
#include "sim/vec3.h"

#include <stdint.h>

enum { PATCH_FACES = 16, PATCH_CORNERS = 3 * PATCH_FACES, MOST_TREE_LEVELS = 32 };

// Each vertex and edge of the surface belongs to one patch, so that no pair is met twice.
typedef struct patch {
    uint32_t first_vertex;                     // in the surface's `vertices`; its own come first
    uint32_t first_neighbour, neighbour_count; // patches that share a vertex, itself included
    uint8_t vertex_count, own_vertex_count, edge_count, face_count;
    uint8_t edges[PATCH_CORNERS][2]; // into its vertices
    uint8_t faces[PATCH_FACES][3];
    bool on_border;
} patch;

typedef struct box {
    vec3 low, high;
} box;

// Around points that move in straight lines, the box at any time lies between these two.
typedef struct moving_box {
    box from, to;
} moving_box;

// Node k of a level is over nodes 2k and 2k + 1 of the level below; level 0 is the patches.
typedef struct patchwork {
    uint32_t patch_count;
    patch *patches;
    uint32_t *vertices;
    uint32_t *neighbours;
    uint32_t level_count;
    moving_box *levels[MOST_TREE_LEVELS];
} patchwork;

// `faces` index `points`. With no faces, the first `point_count` (one or two) are a point or an
// edge. The surface lives in `memory`, with its boxes around the points. False if memory runs out.
bool patchwork_build(patchwork *s, const vec3 *points, uint32_t point_count, const uint32_t *faces,
                     uint32_t face_count, pool *memory);

// Makes the higher levels' boxes from the patches'.
void patchwork_refit(patchwork *s);

static inline uint32_t patchwork_level_size(const patchwork *s, uint32_t level)
{
    return ((s->patch_count - 1) >> level) + 1;
}

static inline box box_around(const vec3 *points, const uint32_t *which, uint32_t count)
{
    box b = {points[which[0]], points[which[0]]};
    for (uint32_t k = 1; k < count; k++) {
        b = (box){vec3_min(b.low, points[which[k]]), vec3_max(b.high, points[which[k]])};
    }
    return b;
}

#endif
