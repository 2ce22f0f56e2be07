// Signed distance functions (SDFs) of the analytic colliders, all of which are convex.
#pragma once

#include "sim/collision/collider_geometry.h"

typedef struct sdf_sample {
    double distance; // negative inside
    vec3 normal;     // outwards
} sdf_sample;

INLINE double plane_height(const collider_shape *plane, vec3 p)
{
    return vec3_dot(vec3_sub(p, plane->ends[0]), plane->ends[1]);
}

// To `p` from the centre of a sphere, or from the nearest point of a capsule's axis.
INLINE vec3 from_axis(const collider_shape *c, vec3 p)
{
    const vec3 offset = vec3_sub(p, c->ends[0]);
    if (c->kind != TELA_CAPSULE)
        return offset;
    const vec3 axis = vec3_sub(c->ends[1], c->ends[0]);
    const double along = vec3_dot(offset, axis) / max_d(vec3_dot(axis, axis), 1e-300);
    return vec3_mad(offset, -clamp(along, 0, 1), axis);
}

// Both `p` and the answer are in the collider's own frame.
PORTABLE sdf_sample sdf_sample_at(const collider_shape *c, vec3 p);

// The plane that a point on its way from `p` to `end` must stay outside of: the tangent plane where
// the path first meets the shape, or else the one nearest to `end`. The distance is that of `end`.
PORTABLE sdf_sample sdf_separating_plane(const collider_shape *c, vec3 p, vec3 end);
