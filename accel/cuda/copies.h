// Small transfers, which one kernel makes together. It reads and writes pinned memory directly.
//
// A step has a hundred of them. Through the copy engine, each would leave an H100 idle for 5 us.
#pragma once

#include "accel/layout.h"

enum { MAX_COPIES = 32, MAX_COPY_BYTES = 1 << 16, COPY_GROUP_BYTES = 4 * CHUNK };

typedef struct small_copy {
    char *target;
    const char *source;
    unsigned bytes;
} small_copy;

// The kernel's parameter. Each group takes COPY_GROUP_BYTES of one; none may overlap another.
typedef struct copy_list {
    small_copy items[MAX_COPIES];
} copy_list;

LAYOUT_FUNCTION unsigned copy_groups(small_copy c)
{
    return (c.bytes + COPY_GROUP_BYTES - 1) / COPY_GROUP_BYTES;
}

#ifdef ENTRY
ENTRY void SYMBOL(tela_copy)(const copy_list list)
{
    unsigned k = 0, part = GROUP;
    for (; part >= copy_groups(list.items[k]); k++)
        part -= copy_groups(list.items[k]);
    const small_copy c = list.items[k];
    const size_t first = (size_t)part * COPY_GROUP_BYTES;
    const size_t end = least_of(c.bytes, (part + 1) * COPY_GROUP_BYTES);
    if (((size_t)c.target | (size_t)c.source | c.bytes) % sizeof(unsigned) == 0)
        for (size_t at = first / sizeof(unsigned) + THREAD; at < end / sizeof(unsigned);
             at += THREADS)
            ((unsigned *)c.target)[at] = ((const unsigned *)c.source)[at];
    else
        for (size_t at = first + THREAD; at < end; at += THREADS)
            c.target[at] = c.source[at];
}
#endif
