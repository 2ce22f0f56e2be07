// Signed distances to the analytic colliders, all of which are convex.
#ifndef SIM_CONTACT_SHAPES_H
#define SIM_CONTACT_SHAPES_H

#include "sim/scene/scene.h"

typedef struct clearance {
    double distance; // negative inside
    vec3 normal;     // outwards
} clearance;

// Both `p` and the answer are in the collider's own frame.
clearance shape_clearance(const collider *c, vec3 p);

// The plane that a point on its way from `p` to `end` must stay outside of: the tangent plane where
// the path first meets the shape, or else the one nearest to `end`. The distance is that of `end`.
clearance shape_barrier(const collider *c, vec3 p, vec3 end);

#endif
