// Normal cones, which cull self-collision (Volino and Magnenat-Thalmann 1994; Provot 1997), here
// over a whole step (Tang et al. 2009).
//
// While all the normals of a patch and its neighbours lie well within a half-space, that piece is a
// height field over a plane and cannot meet itself, unless one part of its border is carried over
// another. There is no contour test: a flat patch skips its neighbours, except border against
// border.
//
// In that plane, features that share no vertex are at least a triangle's altitude apart. So where
// every altitude is over the gap, no pair is lost that could have had a force either.
#pragma once

#include "sim/collision/bvh.h"

typedef struct normal_cone {
    vec3 axis;
    double cosine, sine; // of its half angle
} normal_cone;

// Where the particles are closer together than a few thicknesses, neighbours are always within
// reach of each other, and altitudes are not asked about. The host has no cones elsewhere, as its
// cache of separations does as well.
INLINE bool normal_cones_are_faster(double spacing, double thickness)
{
    return spacing < 3 * thickness;
}

// Bounds a connected patch's normals all the way between two sets of positions.
PORTABLE normal_cone normal_cone_fit(GLOBAL const patch *p, GLOBAL const uint32_t *vertices,
                                     GLOBAL const vec3 *from, GLOBAL const vec3 *to);

// m, likewise. It holds along any direction that is in the cone, times the cosine.
PORTABLE double patch_least_altitude(GLOBAL const patch *p, GLOBAL const uint32_t *vertices,
                                     GLOBAL const vec3 *from, GLOBAL const vec3 *to);

// The arrays are those of the BVH's patches; `altitudes` may be NULL.
PORTABLE bool normal_cone_is_flat(const patch_bvh *s, GLOBAL const normal_cone *cones,
                                  GLOBAL const double *altitudes, double gap, uint32_t index);

// Whether two patches are skipped, given that one of them is flat.
PORTABLE bool normal_cone_culls(const patch_bvh *s, uint32_t flat, uint32_t other);
