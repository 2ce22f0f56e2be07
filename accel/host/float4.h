// Four floats with arithmetic, and the masks that comparing them gives.
#pragma once

#include "accel/portable.h"

// A device's prelude has its own, and these three functions.
#ifndef PRELUDE_HAS_FLOAT4
typedef float float4 __attribute__((vector_size(16), may_alias));
typedef int32_t int4 __attribute__((vector_size(16)));

INLINE float4 min4(float4 a, float4 b)
{
#ifdef __SSE__
    return __builtin_ia32_minps(a, b);
#else
    const int4 less = a < b;
    return (float4)((less & (int4)a) | (~less & (int4)b));
#endif
}

INLINE float4 max4(float4 a, float4 b)
{
#ifdef __SSE__
    return __builtin_ia32_maxps(a, b);
#else
    const int4 more = a > b;
    return (float4)((more & (int4)a) | (~more & (int4)b));
#endif
}

INLINE bool any4(int4 mask)
{
    typedef uint64_t halves __attribute__((vector_size(16)));
    return (((halves)mask)[0] | ((halves)mask)[1]) != 0;
}
#endif
