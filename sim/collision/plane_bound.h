// A lower bound on the distance of a pair all through a step, by a separating plane, in SIMD lanes.
#pragma once

#include "accel/host/wide.h"

// The plane is at right angles to the line between the nearest points at the end. A poor choice of
// plane could only keep a pair that might have been dropped.

INLINE wide nearest_along(wide3 offset, wide3 edge)
{
    return wide_min(wide_max(dot3(offset, edge) / (dot3(edge, edge) + 1e-30F), splat(0)), splat(1));
}

INLINE wide3 pick3(wide_mask condition, wide3 yes, wide3 no)
{
    return (wide3){pick(condition, yes.x, no.x), pick(condition, yes.y, no.y),
                   pick(condition, yes.z, no.z)};
}

INLINE wide3 from_face(const wide3 x[4])
{
    const wide3 normal = cross3(sub3(x[2], x[1]), sub3(x[3], x[1]));
    wide_mask over = splat(0) < 1;
    wide3 nearest = {0};
    wide least = splat(INFINITY);
    for (int k = 0; k < 3; k++) {
        const wide3 side = sub3(x[1 + (k + 1) % 3], x[1 + k]);
        const wide3 offset = sub3(x[0], x[1 + k]);
        const wide3 apart = mad3(offset, -nearest_along(offset, side), side);
        over &= dot3(cross3(side, offset), normal) > 0;
        nearest = pick3(dot3(apart, apart) < least, apart, nearest);
        least = wide_min(least, dot3(apart, apart));
    }
    return pick3(over, scale3(pick(dot3(nearest, normal) < 0, splat(-1), splat(1)), normal),
                 nearest);
}

INLINE wide3 from_edge(const wide3 x[4])
{
    const wide3 a = sub3(x[1], x[0]);
    const wide3 b = sub3(x[3], x[2]);
    const wide3 p = sub3(x[2], x[0]);
    const wide3 normal = cross3(a, b);
    const wide s = nearest_along(cross3(p, b), normal);
    const wide3 on_second = mad3(p, nearest_along(sub3(scale3(s, a), p), b), b);
    return sub3(scale3(nearest_along(on_second, a), a), on_second);
}

INLINE wide separation_of(const wide3 x[4], wide3 direction, bool edges)
{
    const wide h[4] = {dot3(direction, x[0]), dot3(direction, x[1]), dot3(direction, x[2]),
                       dot3(direction, x[3])};
    const wide second = wide_max(h[2], h[3]);
    return edges ? wide_min(h[0], h[1]) - second : h[0] - wide_max(h[1], second);
}

INLINE wide least_distance(const wide3 from[4], const wide3 to[4], bool edges)
{
    const wide3 direction = edges ? from_edge(to) : from_face(to);
    return wide_min(separation_of(to, direction, edges), separation_of(from, direction, edges)) /
           wide_sqrt(dot3(direction, direction) + 1e-36F);
}
