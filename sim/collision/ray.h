// The rays of inside_test.h, in a collider's frame.
#pragma once

#include "sim/collision/collider_geometry.h"

// A point to be tested, with the normal of the surface nearby.
typedef struct probe {
    double progress; // through the frame
    vec3 point, normal;
} probe;

// One could be misled by a hole in the mesh, so a probe has two, which must agree.
enum { PROBE_RAYS = 2 };

typedef struct ray {
    double progress;
    vec3 start, direction;
    float4 origin, inverse; // the start, and 1 / direction
} ray;

// They are turned a little from the normal, which on a regular mesh would run exactly into edges.
INLINE ray ray_of(const probe *p, uint32_t which)
{
    const vec3 direction =
        vec3_scale(which ? -1 : 1, vec3_add(p->normal, (vec3){0.0137, 0.0291, 0.0203}));
    return (ray){p->progress, p->point, direction, to_float4(p->point),
                 1.0F / (to_float4(direction) + 1e-20F)};
}

INLINE bool ray_meets(const ray *r, swept_aabb whole_frame)
{
    const swept_aabb b = swept_aabb_during(&whole_frame, 0, r->progress);
    const float4 low = (b.low[1] - r->origin) * r->inverse;
    const float4 high = (b.high[1] - r->origin) * r->inverse;
    const float4 enters = min4(low, high);
    const float4 leaves = max4(low, high);
    return max_d(max_d(enters[0], enters[1]), max_d(enters[2], 0)) <=
           min_d(min_d(leaves[0], leaves[1]), leaves[2]);
}

// It is right-handed, and its z axis is the ray.
INLINE mat3 ray_frame(const ray *r)
{
    const vec3 across = vec3_tangent(vec3_unit(r->direction));
    return (mat3){{across, vec3_cross(r->direction, across), r->direction}};
}

// The corners are in that frame, from the ray's start. It is 1 if the ray goes the way that the
// face looks, -1 if it goes against that, and 0 if it misses.
INLINE int ray_crossing(vec3 a, vec3 b, vec3 c)
{
    const vec3 areas = {vec3_cross(b, c).z, vec3_cross(c, a).z, vec3_cross(a, b).z};
    const double volume = vec3_dot(areas, (vec3){a.z, b.z, c.z});
    const bool hits = min_d(min_d(volume * areas.x, volume * areas.y), volume * areas.z) > 0;
    return !hits ? 0 : volume > 0 ? 1 : -1;
}

// From the sum of those, which with the mesh's winding is how many parts the start is inside of.
INLINE bool ray_starts_inside(const collider_geometry *o, int crossings)
{
    return o->winding * crossings > 0;
}
