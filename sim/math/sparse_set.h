// A set of numbers under some bound, which is listed and emptied without going through the rest
// (Briggs and Torczon 1993). Each member has a place, so short arrays can hold their values.
#pragma once

#include "accel/host/pool.h"

typedef struct sparse_set {
    uint32_t *places;  // by number; of one that is no member, anything
    uint32_t *members; // by place
    uint32_t count;    // 0 empties it
} sparse_set;

static inline sparse_set sparse_set_make(pool *memory, size_t bound)
{
    return (sparse_set){POOL_NEW(memory, uint32_t, bound), POOL_NEW(memory, uint32_t, bound), 0};
}

static inline bool sparse_set_has(const sparse_set *s, uint32_t number)
{
    return s->places[number] < s->count && s->members[s->places[number]] == number;
}

// Returns its place.
static inline uint32_t sparse_set_add(sparse_set *s, uint32_t number)
{
    if (!sparse_set_has(s, number)) {
        s->places[number] = s->count;
        s->members[s->count++] = number;
    }
    return s->places[number];
}

// Of a member. The last takes its place.
static inline void sparse_set_remove(sparse_set *s, uint32_t number)
{
    const uint32_t last = s->members[--s->count];
    s->members[s->places[number]] = last;
    s->places[last] = s->places[number];
}
