// Closest points of a vertex and a face or of two edges, and the edge-face intersection test.
#pragma once

#include "sim/math/vec3.h"

// The number of a pair's four points that belong to its first primitive, or side.
typedef enum pair_kind { VERTEX_FACE = 1, EDGE_EDGE = 2 } pair_kind;

// Closer than this, m, it is not known which side of each other two things are on.
#define TOUCHING 1e-9

// The sum of weight[k] x[k] is the vector from the second side's nearest point to the first's.
typedef struct closest {
    double weight[4];
    vec3 normal; // that vector's direction, or zero
    double distance;
} closest;

PORTABLE closest closest_points(pair_kind kind, const vec3 x[4]);

INLINE vec3 weighted_sum(const double weight[4], const vec3 x[4])
{
    vec3 sum = {0, 0, 0};
    for (int k = 1; k < 4; k++)
        sum = vec3_mad(sum, weight[k], vec3_sub(x[k], x[0])); // the weights add up to zero
    return sum;
}

INLINE void heights_along(const vec3 x[4], vec3 direction, double height[4])
{
    height[0] = 0;
    for (int k = 1; k < 4; k++)
        height[k] = vec3_dot(direction, vec3_sub(x[k], x[0]));
}

// How far all of the first side lies beyond all of the second along a unit direction. Whatever the
// direction, the distance is at least this.
PORTABLE double separation_along(pair_kind kind, const vec3 x[4], vec3 direction);

// Whether the edge x[0] x[1] goes through the face x[2] x[3] x[4]. If so, `weight` locates the
// place in the face.
PORTABLE bool edge_intersects_face(const vec3 x[5], double weight[3]);
