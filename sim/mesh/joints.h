// Which sewn particles can become one, so that their seam is cloth like any other.
#pragma once

#include "sim/mesh/repair/repair.h"

typedef struct stitch {
    uint32_t ends[2]; // particles
    vec3 gap;         // m from the second to the first, as they were placed
} stitch;

// Gives each particle the least of those that it is to be joined with, or else itself. NULL if
// there is no memory.
//
// The shortest stitches are taken first. One that would then collapse an edge, as where a longer
// side is gathered into a shorter, is removed: that edge holds its vertex beside the seam. A joint
// that would lay one face or inner edge on another, as in quilting, is left to its stitches.
uint32_t *plan_joints(const clean_mesh *mesh, stitch *stitches, uint32_t *count, pool *memory);

// Gives each particle one that stands for its panel: the faces that hang together before any
// sewing. Likewise NULL.
uint32_t *find_panels(const clean_mesh *mesh, pool *memory);

// The mesh's faces, with each corner replaced by what `names` has for it. Likewise NULL.
uint32_t *renamed_faces(const clean_mesh *mesh, const uint32_t *names, pool *memory);
