// Memory that is freed together, with one failure check for a run of allocations.
#pragma once

#include "accel/portable.h"

// A zeroed pool is empty. Not for use by two threads at once.
typedef struct pool {
    GLOBAL struct pool_block *blocks;
    bool failed; // an allocation returned NULL; stays set until pool_free
} pool;

// Zeroed and aligned to a cache line. A count of 0 still gives a valid pointer.
void *pool_alloc(pool *p, size_t count, size_t size);
void *pool_copy(pool *p, const void *source, size_t count, size_t size);
void pool_free(pool *p);

#define POOL_NEW(p, type, count) ((type *)pool_alloc(p, count, sizeof(type)))

// An array that grows, and keeps its memory when `count` is set back. A zeroed one is empty.
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        GLOBAL type *items;                                                                        \
        size_t count, capacity;                                                                    \
    }

// These are false if there is no memory, and the list is then as it was.
#define LIST_RESERVE(list, n)                                                                      \
    ((n) <= (list)->capacity ||                                                                    \
     list_grow(&(list)->items, &(list)->capacity, n, sizeof *(list)->items))
#define LIST_RESIZE(list, n) (LIST_RESERVE(list, n) && ((list)->count = (n), true))
#define LIST_PUSH(list, item)                                                                      \
    (LIST_RESERVE(list, (list)->count + 1) && ((list)->items[(list)->count++] = (item), true))

#define LIST_FREE(list) list_free((list)->items)

bool list_grow(void *items_pointer, size_t *capacity, size_t needed, size_t size);
void list_free(void *items);
