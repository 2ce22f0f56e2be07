// Four floats with arithmetic, and the masks that comparing them gives.
#pragma once

#include "accel/portable.h"

#ifndef PRELUDE_HAS_FLOAT4
typedef float float4 __attribute__((vector_size(16), may_alias));
typedef int32_t int4 __attribute__((vector_size(16)));
#endif

INLINE float4 min4(float4 a, float4 b)
{
#if defined __SSE__ && !defined ON_DEVICE
    return __builtin_ia32_minps(a, b);
#else
    return (float4){a[0] < b[0] ? a[0] : b[0], a[1] < b[1] ? a[1] : b[1], a[2] < b[2] ? a[2] : b[2],
                    a[3] < b[3] ? a[3] : b[3]};
#endif
}

INLINE float4 max4(float4 a, float4 b)
{
#if defined __SSE__ && !defined ON_DEVICE
    return __builtin_ia32_maxps(a, b);
#else
    return -min4(-a, -b);
#endif
}

INLINE bool any4(int4 mask)
{
#ifdef ON_DEVICE
    return (mask[0] | mask[1] | mask[2] | mask[3]) != 0;
#else
    typedef uint64_t halves __attribute__((vector_size(16)));
    return (((halves)mask)[0] | ((halves)mask)[1]) != 0;
#endif
}
