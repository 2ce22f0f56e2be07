// What accel/host/lanes.h gives passes, for a device, where each thread is a lane.
#pragma once

#define VARIANT_OF(name) name
#define OWN_CONTEXT(type) CONTEXT(type)
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define FOR_THREE(k) for (size_t k = 0; k < 3; k++)

typedef int wide_mask;

INLINE wide splat(real value)
{
    return value;
}

INLINE wide pick(wide_mask condition, wide yes, wide no)
{
    return condition ? yes : no;
}

INLINE wide wide_min(wide a, wide b)
{
    return a < b ? a : b;
}

INLINE wide wide_max(wide a, wide b)
{
    return a > b ? a : b;
}

INLINE wide wide_abs(wide a)
{
    return (real)fabs(a);
}

INLINE wide wide_sqrt(wide a)
{
    return (real)sqrt(a);
}

INLINE wide wide_truncate(wide a)
{
    return (real)trunc(a);
}

INLINE real wide_sum(wide a)
{
    return a;
}

INLINE real wide_greatest(wide a)
{
    return a;
}

#define any any_lane // both devices' languages have the name for themselves
INLINE bool any(wide_mask mask)
{
    return mask != 0;
}

INLINE wide_mask lanes_within(size_t first, span s)
{
    return first >= s.first && first < s.end;
}

#define indices_differ(index) false

INLINE wide4 splat_quad(GLOBAL const quad *source)
{
    const quad q = *source;
    return (wide4){{q.x, q.y, q.z}, q.w};
}

#define load_quads(source) splat_quad(source)
#define load_strided(source, stride) splat_quad(source)

INLINE void store_quads(GLOBAL quad *target, size_t stride, wide4 a)
{
    (void)stride;
    *target = (quad){a.xyz.x, a.xyz.y, a.xyz.z, a.w};
}

INLINE wide4 gather(GLOBAL const quad *source, GLOBAL const uint32_t *index)
{
    return splat_quad(source + *index);
}

INLINE wide gather_reals(GLOBAL const real *source, GLOBAL const uint32_t *index)
{
    return source[*index];
}

INLINE wide load_floats(GLOBAL const float *source)
{
    return *source;
}

INLINE void store_floats(GLOBAL float *target, wide a)
{
    *target = (float)a;
}

INLINE wide gather_floats(GLOBAL const float *source, GLOBAL const uint32_t *index)
{
    return source[*index];
}

INLINE wide4 load_float4s(GLOBAL const float4 *source)
{
    const float4 q = *source;
    return (wide4){{q[0], q[1], q[2]}, q[3]};
}

INLINE void store_float4s(GLOBAL float4 *target, wide4 a)
{
    *target = (float4){(float)a.xyz.x, (float)a.xyz.y, (float)a.xyz.z, (float)a.w};
}

INLINE wide3 load_differences(GLOBAL const void *points, size_t from, size_t first)
{
    GLOBAL const double *a = (GLOBAL const double *)points + 4 * from;
    GLOBAL const double *b = (GLOBAL const double *)points + 4 * first;
    return (wide3){(real)(b[0] - a[0]), (real)(b[1] - a[1]), (real)(b[2] - a[2])};
}

INLINE wide3 gather_differences(GLOBAL const void *points, GLOBAL const uint32_t *from,
                                GLOBAL const uint32_t *to)
{
    return load_differences(points, *from, *to);
}
