// A sum in 64-bit fixed point, to which a device's threads may add in any order with one result.
// Terms are rounded to 1e-12, and the sum wraps round at 8 million.
#pragma once

#include "sim/math/vec3.h"

#define FIXED_UNIT 0x1p-40

typedef struct fixed_sum {
    uint32_t low, high;
} fixed_sum;

INLINE void fixed_add_within(GLOBAL fixed_sum *sum, double term, double limit)
{
    const uint64_t bits = (uint64_t)(int64_t)(clamp(term, -limit, limit) / FIXED_UNIT);
    const uint32_t low = (uint32_t)bits;
    const uint32_t carry = low != 0 && word_add(&sum->low, low) > ~low;
    if ((uint32_t)(bits >> 32) + carry != 0)
        word_add(&sum->high, (uint32_t)(bits >> 32) + carry);
}

// For quantities that are small beside 1.
INLINE void fixed_add(GLOBAL fixed_sum *sum, double term)
{
    fixed_add_within(sum, term, 16);
}

INLINE double fixed_value(fixed_sum sum)
{
    return (double)(int64_t)((uint64_t)sum.high << 32 | sum.low) * FIXED_UNIT;
}
