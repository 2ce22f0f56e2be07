// Arrays whose precision is chosen at run time, for the code that is not compiled once for each.
#pragma once

#include "accel/portable.h"

typedef struct reals {
    GLOBAL void *data;
    bool is_double;
} reals;

#ifdef ON_DEVICE
#define HOLDS_DOUBLES(a) (REAL_BYTES == 8)
#else
#define HOLDS_DOUBLES(a) ((a).is_double)
#endif

INLINE size_t real_size(bool is_double)
{
    return is_double ? sizeof(double) : sizeof(float);
}

INLINE double real_get(reals a, size_t i)
{
    return HOLDS_DOUBLES(a) ? ((GLOBAL const double *)a.data)[i]
                            : (double)((GLOBAL const float *)a.data)[i];
}

INLINE void real_set(reals a, size_t i, double value)
{
    if (HOLDS_DOUBLES(a))
        ((GLOBAL double *)a.data)[i] = value;
    else
        ((GLOBAL float *)a.data)[i] = (float)value;
}

INLINE size_t symmetric_field(size_t row, size_t column)
{
    return row == column ? row : 2 + row + column;
}
