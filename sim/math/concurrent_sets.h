// Union-find for many threads at once, in the arrays of union_find.h. The greater root is hung
// under the lesser, so a set's root is its least member in whatever order they work.
#pragma once

#include "accel/portable.h"

INLINE void set_union_at_once(GLOBAL uint32_t *sets, uint32_t a, uint32_t b)
{
    while (a != b) {
        const uint32_t greater = max_u32(a, b);
        b = min_u32(a, b);
        a = word_read(&sets[greater]);
        a = a == greater ? word_compare_swap(&sets[greater], greater, b) : a;
        a = a == greater ? b : a;
    }
}
