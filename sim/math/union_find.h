// Union-find with path halving. Each member of the array names its parent, and a root itself.
#pragma once

#include <stdint.h>

static inline void sets_start(uint32_t *sets, uint32_t count)
{
    for (uint32_t member = 0; member < count; member++)
        sets[member] = member;
}

static inline uint32_t set_find(uint32_t *sets, uint32_t member)
{
    while (sets[member] != member)
        member = sets[member] = sets[sets[member]];
    return member;
}

// The root of the first stays the root.
static inline void set_union(uint32_t *sets, uint32_t first, uint32_t second)
{
    const uint32_t root = set_find(sets, first);
    sets[set_find(sets, second)] = root;
}
