// Which sewn particles can become one, so that their seam is cloth like any other.
#ifndef SIM_MESH_JOINTS_H
#define SIM_MESH_JOINTS_H

#include "sim/mesh/repair.h"

typedef struct stitch {
    uint32_t ends[2]; // particles
} stitch;

// Gives each particle the least of those that it is to be joined with, or else itself. A joint is
// left out if it would collapse a face, as a gather does, or lay one face or inner edge on another,
// as quilting does. NULL if there is no memory.
uint32_t *plan_joints(const clean_mesh *mesh, const stitch *stitches, uint32_t count, pool *memory);

// The mesh's faces, with each corner replaced by what `names` has for it. Likewise NULL.
uint32_t *renamed_faces(const clean_mesh *mesh, const uint32_t *names, pool *memory);

#endif
