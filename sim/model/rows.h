// One row of the linear system as vectors. The unknown is a correction to the particle's velocity.
#pragma once

#include "sim/math/sym3.h"
#include "solver/system.h"

INLINE vec3 fields_get(reals a, size_t at)
{
    return (vec3){real_get(a, at), real_get(a, at + SLICE), real_get(a, at + (size_t)2 * SLICE)};
}

INLINE vec3 row_get(reals a, uint32_t row)
{
    return fields_get(a, sliced(row, VECTOR_FIELDS));
}

INLINE void fields_set(reals a, size_t at, vec3 value)
{
    real_set(a, at, value.x);
    real_set(a, at + SLICE, value.y);
    real_set(a, at + (size_t)2 * SLICE, value.z);
}

INLINE void row_set(reals a, uint32_t row, vec3 value)
{
    fields_set(a, sliced(row, VECTOR_FIELDS), value);
}

// Frees the row, or leaves it free at right angles to a unit normal, or holds it.
INLINE void row_set_filter(linear_system *s, uint32_t row, vec3 normal, bool held)
{
    const size_t at = sliced(row, FILTER_FIELDS);
    fields_set(s->filter, at, normal);
    real_set(s->filter, at + (size_t)3 * SLICE, !held);
}
