// SIMD across rows. A `wide` has a number for each of LANES rows; on a device, for one.
//
// A file that includes this is compiled once for each variant of accel/host/simd.h, with WIDE_BYTES
// (16, 32 or 64), REAL_BYTES (4 or 8) and VARIANT defined by the build.
#pragma once

#include "accel/host/float4.h"

#if REAL_BYTES == 4
typedef float real;
#else
typedef double real;
#endif

// What is fetched by index is stored in quads, so that one load brings a whole vector.
#ifdef ON_DEVICE
#define LANES 1
typedef real wide;
typedef struct __attribute__((aligned(16))) quad {
    real x, y, z, w;
} quad;
#else
#define LANES (WIDE_BYTES / REAL_BYTES)
typedef real wide __attribute__((vector_size(WIDE_BYTES), may_alias));
typedef real quad __attribute__((vector_size(4 * REAL_BYTES), may_alias));
#endif

typedef struct wide3 {
    wide x, y, z;
} wide3;

typedef struct wide4 {
    wide3 xyz;
    wide w;
} wide4;

typedef struct wide_symmetric {
    wide xx, yy, zz, xy, xz, yz;
} wide_symmetric;

#ifdef ON_DEVICE
#include "accel/host/one_lane.h"
#else
#include "accel/host/lanes.h"
#endif

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_ROWS(row, chunk)                                                                       \
    for (size_t row = (size_t)(chunk)*CHUNK + THREAD; row < ((size_t)(chunk) + 1) * CHUNK;         \
         row += (size_t)LANES * THREADS)
#define FOR_SLICES(slice, chunk)                                                                   \
    for (size_t slice = (size_t)(chunk)*CHUNK_SLICES;                                              \
         slice < ((size_t)(chunk) + 1) * CHUNK_SLICES; slice++)
#define FOR_SLICE_ROWS(row, slice)                                                                 \
    for (size_t row = (slice)*SLICE; row < ((slice) + 1) * SLICE; row += LANES)
// NOLINTEND(bugprone-macro-parentheses)

// ---- Vectors and matrices ----------------------------------------------------------------------

INLINE wide3 add3(wide3 a, wide3 b)
{
    return (wide3){a.x + b.x, a.y + b.y, a.z + b.z};
}

INLINE wide3 sub3(wide3 a, wide3 b)
{
    return (wide3){a.x - b.x, a.y - b.y, a.z - b.z};
}

INLINE wide3 scale3(wide s, wide3 a)
{
    return (wide3){s * a.x, s * a.y, s * a.z};
}

// a + s b
INLINE wide3 mad3(wide3 a, wide s, wide3 b)
{
    return (wide3){a.x + s * b.x, a.y + s * b.y, a.z + s * b.z};
}

INLINE wide dot3(wide3 a, wide3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE wide3 cross3(wide3 a, wide3 b)
{
    return (wide3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

INLINE wide3 symmetric_apply(wide_symmetric m, wide3 a)
{
    return (wide3){m.xx * a.x + m.xy * a.y + m.xz * a.z, m.xy * a.x + m.yy * a.y + m.yz * a.z,
                   m.xz * a.x + m.yz * a.y + m.zz * a.z};
}

// a + s b
INLINE wide_symmetric symmetric_mad(wide_symmetric a, wide s, wide_symmetric b)
{
    return (wide_symmetric){a.xx + s * b.xx, a.yy + s * b.yy, a.zz + s * b.zz,
                            a.xy + s * b.xy, a.xz + s * b.xz, a.yz + s * b.yz};
}

// m + s a a'
INLINE wide_symmetric symmetric_add_outer(wide_symmetric m, wide s, wide3 a)
{
    const wide3 b = scale3(s, a);
    return (wide_symmetric){m.xx + b.x * a.x, m.yy + b.y * a.y, m.zz + b.z * a.z,
                            m.xy + b.x * a.y, m.xz + b.x * a.z, m.yz + b.y * a.z};
}

// ---- Sliced storage: `p` points at a lane of a record's first field ----------------------------

INLINE wide field(GLOBAL const real *p, size_t k)
{
    return *(GLOBAL const wide *)(p + k * SLICE);
}

INLINE void set_field(GLOBAL real *p, size_t k, wide value)
{
    *(GLOBAL wide *)(p + k * SLICE) = value;
}

INLINE wide3 load3(GLOBAL const real *p)
{
    return (wide3){field(p, 0), field(p, 1), field(p, 2)};
}

INLINE void store3(GLOBAL real *p, wide3 a)
{
    set_field(p, 0, a.x);
    set_field(p, 1, a.y);
    set_field(p, 2, a.z);
}

INLINE wide_symmetric load_symmetric(GLOBAL const real *p)
{
    return (wide_symmetric){field(p, 0), field(p, 1), field(p, 2),
                            field(p, 3), field(p, 4), field(p, 5)};
}

INLINE void store_symmetric(GLOBAL real *p, wide_symmetric m)
{
    store3(p, (wide3){m.xx, m.yy, m.zz});
    store3(p + (size_t)3 * SLICE, (wide3){m.xy, m.xz, m.yz});
}

// S v, for a filter as accel/layout.h has it.
INLINE wide3 filtered(GLOBAL const real *filter, wide3 v)
{
    const wide3 normal = load3(filter);
    return scale3(field(filter, 3), mad3(v, -dot3(normal, v), normal));
}
