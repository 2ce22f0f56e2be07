// Small vectors and blocks, in what C, OpenCL C and CUDA C++ have in common.
//
// The device kernels are this folder's headers, after a prelude that defines:
//
//   REAL_BYTES, TOTAL_BYTES   4 or 8: the sizes of the system's numbers, and of sums and slots
//   ENTRY, LAYOUT_FUNCTION    what declares a kernel, and a function that kernels call
//   GLOBAL, LOCAL, SHARED     pointers to device memory and to a group's, and a group's arrays
//   GROUP, THREAD, THREADS    which group this is, which of its threads, and how many it has
//   SYNC()                    a barrier for the group, over both kinds of memory
//   raise_flag(word)          sets a word to 1, as other threads may be doing
//   leading_zeros(word)       of one that is not zero
#ifndef ACCEL_KERNELS_DEVICE_ALGEBRA_H
#define ACCEL_KERNELS_DEVICE_ALGEBRA_H

#include "accel/layout.h"

#define INLINE LAYOUT_FUNCTION

#if REAL_BYTES == 8
typedef double real;
#else
typedef float real;
#endif

#if TOTAL_BYTES == 8
typedef double total;
#else
typedef float total;
#endif

typedef struct real3 {
    real x, y, z;
} real3;

// Aligned, so that a gather is one wide load.
typedef struct __attribute__((aligned(16))) real4 {
    real x, y, z, w;
} real4;

typedef struct symmetric3 {
    real xx, yy, zz, xy, xz, yz;
} symmetric3;

INLINE real3 make3(real x, real y, real z)
{
    const real3 v = {x, y, z};
    return v;
}

INLINE real4 widen(real3 v, real w)
{
    const real4 q = {v.x, v.y, v.z, w};
    return q;
}

INLINE real3 narrow(real4 q)
{
    return make3(q.x, q.y, q.z);
}

INLINE real3 add3(real3 a, real3 b)
{
    return make3(a.x + b.x, a.y + b.y, a.z + b.z);
}

INLINE real3 sub3(real3 a, real3 b)
{
    return make3(a.x - b.x, a.y - b.y, a.z - b.z);
}

INLINE real3 scale3(real s, real3 a)
{
    return make3(s * a.x, s * a.y, s * a.z);
}

// a + s b
INLINE real3 mad3(real3 a, real s, real3 b)
{
    return add3(a, scale3(s, b));
}

INLINE real dot3(real3 a, real3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE real3 cross3(real3 a, real3 b)
{
    return make3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

INLINE symmetric3 make_symmetric(real3 diagonal, real3 off)
{
    const symmetric3 m = {diagonal.x, diagonal.y, diagonal.z, off.x, off.y, off.z};
    return m;
}

INLINE symmetric3 times_identity(real s)
{
    return make_symmetric(make3(s, s, s), make3(0, 0, 0));
}

// a + s b
INLINE symmetric3 symmetric_mad(symmetric3 a, real s, symmetric3 b)
{
    return make_symmetric(mad3(make3(a.xx, a.yy, a.zz), s, make3(b.xx, b.yy, b.zz)),
                          mad3(make3(a.xy, a.xz, a.yz), s, make3(b.xy, b.xz, b.yz)));
}

// (a b' + b a') / 2
INLINE symmetric3 outer(real3 a, real3 b)
{
    return make_symmetric(make3(a.x * b.x, a.y * b.y, a.z * b.z),
                          scale3((real)0.5, make3(a.x * b.y + a.y * b.x, a.x * b.z + a.z * b.x,
                                                  a.y * b.z + a.z * b.y)));
}

INLINE real3 symmetric_apply(symmetric3 m, real3 v)
{
    return make3(dot3(make3(m.xx, m.xy, m.xz), v), dot3(make3(m.xy, m.yy, m.yz), v),
                 dot3(make3(m.xz, m.yz, m.zz), v));
}

INLINE real trace(symmetric3 m)
{
    return m.xx + m.yy + m.zz;
}

INLINE real inverse_pivot(real pivot, real least)
{
    return 1 / (pivot > least ? pivot : least);
}

// By L D L', which stays positive definite under rounding as long as the pivots are kept positive.
INLINE symmetric3 invert(symmetric3 m)
{
    const real least = trace(m) * (real)(REAL_BYTES == 4 ? 2e-7 : 1e-15);
    const real d0 = inverse_pivot(m.xx, least);
    const real l10 = m.xy * d0;
    const real l20 = m.xz * d0;
    const real d1 = inverse_pivot(m.yy - l10 * m.xy, least);
    const real rest = m.yz - l20 * m.xy;
    const real l21 = rest * d1;
    const real d2 = inverse_pivot(m.zz - l20 * m.xz - l21 * rest, least);
    const real3 second = make3(-l10, 1, 0);
    const real3 third = make3(l10 * l21 - l20, -l21, 1);
    const symmetric3 first = make_symmetric(make3(d0, 0, 0), make3(0, 0, 0));
    return symmetric_mad(symmetric_mad(first, d1, outer(second, second)), d2, outer(third, third));
}

// ---- Sliced records ----------------------------------------------------------------------------

INLINE real field(GLOBAL const real *record, size_t index)
{
    return record[index * SLICE];
}

INLINE real3 fields3(GLOBAL const real *record, size_t first)
{
    return make3(field(record, first), field(record, first + 1), field(record, first + 2));
}

INLINE void set_fields3(GLOBAL real *record, size_t first, real3 v)
{
    record[first * SLICE] = v.x;
    record[(first + 1) * SLICE] = v.y;
    record[(first + 2) * SLICE] = v.z;
}

INLINE real3 load3(GLOBAL const real *vector, size_t row)
{
    return fields3(vector + sliced(row, VECTOR_FIELDS), 0);
}

INLINE void store3(GLOBAL real *vector, size_t row, real3 v)
{
    set_fields3(vector + sliced(row, VECTOR_FIELDS), 0, v);
}

INLINE symmetric3 load_symmetric(GLOBAL const real *blocks, size_t row)
{
    GLOBAL const real *record = blocks + sliced(row, SYMMETRIC_FIELDS);
    return make_symmetric(fields3(record, 0), fields3(record, 3));
}

INLINE void store_symmetric(GLOBAL real *blocks, size_t row, symmetric3 m)
{
    GLOBAL real *record = blocks + sliced(row, SYMMETRIC_FIELDS);
    set_fields3(record, 0, make3(m.xx, m.yy, m.zz));
    set_fields3(record, 3, make3(m.xy, m.xz, m.yz));
}

// The normal, and the weight after it.
INLINE real4 load_filter(GLOBAL const real *filters, size_t row)
{
    GLOBAL const real *record = filters + sliced(row, FILTER_FIELDS);
    return widen(fields3(record, 0), field(record, 3));
}

INLINE real3 filtered(real4 filter, real3 v)
{
    return scale3(filter.w, mad3(v, -dot3(narrow(filter), v), narrow(filter)));
}

#endif
