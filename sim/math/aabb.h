// Axis-aligned bounding boxes (AABBs), at rest in doubles and swept through a step in floats.
#pragma once

#include "accel/host/float4.h"
#include "sim/math/vec3.h"

typedef struct aabb {
    vec3 low, high;
} aabb;

INLINE aabb aabb_union(aabb a, aabb b)
{
    return (aabb){vec3_min(a.low, b.low), vec3_max(a.high, b.high)};
}

// The greatest distance from a point of one to a point of the other.
INLINE double aabb_farthest(const aabb *a, const aabb *b)
{
    return vec3_length(vec3_max(vec3_sub(a->high, b->low), vec3_sub(b->high, a->low)));
}

INLINE aabb aabb_of_points(GLOBAL const vec3 *points, GLOBAL const uint32_t *which, uint32_t count)
{
    aabb b = {points[which[0]], points[which[0]]};
    for (uint32_t k = 1; k < count; k++)
        b = (aabb){vec3_min(b.low, points[which[k]]), vec3_max(b.high, points[which[k]])};
    return b;
}

INLINE aabb aabb_of_shifts(GLOBAL const vec3 *from, GLOBAL const vec3 *to,
                           GLOBAL const uint32_t *which, uint32_t count)
{
    const vec3 first = vec3_sub(to[which[0]], from[which[0]]);
    aabb b = {first, first};
    for (uint32_t k = 1; k < count; k++) {
        const vec3 shift = vec3_sub(to[which[k]], from[which[k]]);
        b = aabb_union(b, (aabb){shift, shift});
    }
    return b;
}

INLINE float4 to_float4(vec3 a)
{
#ifdef ON_DEVICE
    return (float4){(float)a.x, (float)a.y, (float)a.z, 0};
#else
    typedef double double4 __attribute__((vector_size(32)));
    return __builtin_convertvector((double4){a.x, a.y, a.z, 0}, float4);
#endif
}

// Around points that move in straight lines, the box at any time lies between those at the start
// and at the end.
typedef struct swept_aabb {
    float4 low[2], high[2];
} swept_aabb;

INLINE float4 widen_corner(vec3 corner, double margin, float direction)
{
    const float4 rounded = to_float4(corner);
    return rounded +
           direction * ((float)margin + 3e-7F * ((float)margin + max4(rounded, -rounded)));
}

// Wider by `margin`, and by what rounding could take away.
INLINE swept_aabb swept_aabb_of(aabb from, aabb to, double margin)
{
    return (swept_aabb){{widen_corner(from.low, margin, -1), widen_corner(to.low, margin, -1)},
                        {widen_corner(from.high, margin, 1), widen_corner(to.high, margin, 1)}};
}

// False if they are apart along one axis at both ends of the step, and so throughout.
INLINE bool swept_aabbs_overlap(const swept_aabb *a, const swept_aabb *b)
{
    return !any4(((a->high[0] < b->low[0]) & (a->high[1] < b->low[1])) |
                 ((b->high[0] < a->low[0]) & (b->high[1] < a->low[1])));
}

// The boxes for a part of the way, between two shares of it.
INLINE swept_aabb swept_aabb_during(const swept_aabb *b, double from, double to)
{
    const float4 low = b->low[1] - b->low[0];
    const float4 high = b->high[1] - b->high[0];
    return (swept_aabb){{b->low[0] + (float)from * low, b->low[0] + (float)to * low},
                        {b->high[0] + (float)from * high, b->high[0] + (float)to * high}};
}
