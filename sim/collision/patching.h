// Which faces go into each patch of a BVH, and in what order the patches go.
#pragma once

#include "accel/host/pool.h"
#include "sim/math/vec3.h"

enum { PATCH_FACES = 16, PATCH_CORNERS = 3 * PATCH_FACES };

// Faces that are near in the layout may be in two legs of a garment. A patch that had some of each
// would stretch as they part, and meet all that lies between; nor would normal cones hold for it.
// So a cloth's patches are connected. A collider's may be a soup of triangles, and are kept full.
typedef enum patch_rule { PATCHES_FULL, PATCHES_CONNECTED } patch_rule;

// A mesh, whose faces index its points.
typedef struct bvh_mesh {
    const vec3 *points;
    const uint32_t *faces;
    uint32_t point_count, face_count;
    patch_rule rule;
} bvh_mesh;

// Every aligned run of 2, 4, 8, ... patches is compact.
typedef struct patching {
    uint32_t *faces;
    span *patches; // of those
    uint32_t patch_count;
} patching;

// For a mesh that has faces. It lives in `memory`; false if that runs out.
bool patching_find(patching *p, const bvh_mesh *mesh, pool *memory);
