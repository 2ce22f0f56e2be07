// The closest point of a mesh collider at the start of the step, by branch and bound in its BVH.
#pragma once

#include "sim/collision/collider_geometry.h"

typedef struct closest_point {
    double distance;
    vec3 normal; // towards the other point, or zero
    uint32_t vertices[3];
    double weight[3];
    uint32_t patch;
} closest_point;

// In the collider's own frame. `found` is zeroed or holds the last answer, whose patch is tried
// first and so rules out most of the tree. False if nothing is within reach.
PORTABLE bool closest_point_find(const collider_geometry *o, vec3 point, double reach,
                                 closest_point *found);
