// Vectors and matrices of three doubles.
#pragma once

#include "accel/portable.h"

#define PI 3.14159265358979323846

typedef struct vec3 {
    double x, y, z;
} vec3;

typedef struct mat3 {
    vec3 row[3];
} mat3;

// Unlike fmin and fmax these compile to one instruction; they give `b` if either is NaN.
INLINE double min_d(double a, double b)
{
    return a < b ? a : b;
}

INLINE double max_d(double a, double b)
{
    return a > b ? a : b;
}

INLINE double clamp(double value, double low, double high)
{
    return min_d(max_d(value, low), high);
}

INLINE double smooth_step(double t)
{
    return t * t * (3 - 2 * t);
}

INLINE vec3 vec3_load(const double *p)
{
    return (vec3){p[0], p[1], p[2]};
}

INLINE void vec3_store(double *p, vec3 a)
{
    p[0] = a.x;
    p[1] = a.y;
    p[2] = a.z;
}

INLINE vec3 vec3_add(vec3 a, vec3 b)
{
    return (vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

INLINE vec3 vec3_sub(vec3 a, vec3 b)
{
    return (vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

INLINE vec3 vec3_scale(double s, vec3 a)
{
    return (vec3){s * a.x, s * a.y, s * a.z};
}

// a + s b
INLINE vec3 vec3_mad(vec3 a, double s, vec3 b)
{
    return (vec3){a.x + s * b.x, a.y + s * b.y, a.z + s * b.z};
}

INLINE vec3 vec3_lerp(vec3 a, vec3 b, double t)
{
    return vec3_mad(a, t, vec3_sub(b, a));
}

INLINE double vec3_dot(vec3 a, vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE vec3 vec3_cross(vec3 a, vec3 b)
{
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

INLINE double vec3_length(vec3 a)
{
    return sqrt(vec3_dot(a, a));
}

INLINE double vec3_distance(vec3 a, vec3 b)
{
    return vec3_length(vec3_sub(a, b));
}

// The zero vector stays zero.
INLINE vec3 vec3_unit(vec3 a)
{
    const double length = vec3_length(a);
    return length > 0 ? vec3_scale(1 / length, a) : a;
}

// The part of `a` at right angles to the unit vector `n`.
INLINE vec3 vec3_reject(vec3 a, vec3 n)
{
    return vec3_mad(a, -vec3_dot(a, n), n);
}

// A unit vector at right angles to a unit normal.
INLINE vec3 vec3_tangent(vec3 normal)
{
    return vec3_unit(vec3_cross(normal, fabs(normal.x) < 0.7 ? (vec3){1, 0, 0} : (vec3){0, 1, 0}));
}

INLINE vec3 vec3_min(vec3 a, vec3 b)
{
    return (vec3){min_d(a.x, b.x), min_d(a.y, b.y), min_d(a.z, b.z)};
}

INLINE vec3 vec3_max(vec3 a, vec3 b)
{
    return (vec3){max_d(a.x, b.x), max_d(a.y, b.y), max_d(a.z, b.z)};
}

INLINE double vec3_axis(vec3 a, int axis)
{
    return axis == 0 ? a.x : axis == 1 ? a.y : a.z;
}

INLINE bool vec3_equal(vec3 a, vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

INLINE bool vec3_finite(vec3 a)
{
    return isfinite(a.x) && isfinite(a.y) && isfinite(a.z);
}

INLINE vec3 mat3_apply(mat3 m, vec3 a)
{
    return (vec3){vec3_dot(m.row[0], a), vec3_dot(m.row[1], a), vec3_dot(m.row[2], a)};
}

INLINE vec3 mat3_apply_transposed(mat3 m, vec3 a)
{
    return vec3_mad(vec3_mad(vec3_scale(a.x, m.row[0]), a.y, m.row[1]), a.z, m.row[2]);
}

INLINE mat3 mat3_multiply(mat3 a, mat3 b)
{
    return (mat3){{mat3_apply_transposed(b, a.row[0]), mat3_apply_transposed(b, a.row[1]),
                   mat3_apply_transposed(b, a.row[2])}};
}
