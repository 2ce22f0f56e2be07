// Symmetric 3 x 3 matrices.
#pragma once

#include "sim/math/vec3.h"

// xx yy zz xy xz yz
typedef struct sym3 {
    double m[6];
} sym3;

INLINE sym3 sym3_identity(double s)
{
    return (sym3){{s, s, s, 0, 0, 0}};
}

INLINE sym3 sym3_add(sym3 a, sym3 b)
{
    for (int k = 0; k < 6; k++)
        a.m[k] += b.m[k];
    return a;
}

INLINE sym3 sym3_scale(double s, sym3 a)
{
    for (int k = 0; k < 6; k++)
        a.m[k] *= s;
    return a;
}

INLINE double sym3_trace(sym3 a)
{
    return a.m[0] + a.m[1] + a.m[2];
}

// b + s a a'
INLINE sym3 sym3_add_outer(sym3 b, double s, vec3 a)
{
    return (sym3){{b.m[0] + s * a.x * a.x, b.m[1] + s * a.y * a.y, b.m[2] + s * a.z * a.z,
                   b.m[3] + s * a.x * a.y, b.m[4] + s * a.x * a.z, b.m[5] + s * a.y * a.z}};
}

INLINE vec3 sym3_apply(sym3 b, vec3 a)
{
    return (vec3){b.m[0] * a.x + b.m[3] * a.y + b.m[4] * a.z,
                  b.m[3] * a.x + b.m[1] * a.y + b.m[5] * a.z,
                  b.m[4] * a.x + b.m[5] * a.y + b.m[2] * a.z};
}

INLINE mat3 sym3_full(sym3 s)
{
    return (mat3){{{s.m[0], s.m[3], s.m[4]}, {s.m[3], s.m[1], s.m[5]}, {s.m[4], s.m[5], s.m[2]}}};
}

// By Cramer's rule.
INLINE vec3 sym3_solve(sym3 s, vec3 rhs)
{
    const mat3 full = sym3_full(s);
    const vec3 a = full.row[0], b = full.row[1], c = full.row[2];
    const mat3 adjugate = {{vec3_cross(b, c), vec3_cross(c, a), vec3_cross(a, b)}};
    return vec3_scale(1 / vec3_dot(a, adjugate.row[0]), mat3_apply(adjugate, rhs));
}
