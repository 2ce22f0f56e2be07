// Work-groups and their reductions.
//
// A group has one chunk and, where the device allows, a thread for each row, so that neighbouring
// threads read neighbouring words. A smaller group takes several rows a thread. Sums go through
// the group's own memory in an order that depends on neither.
//
// A group with nothing to do still goes through its kernel's barriers, with empty loops. PoCL 3.1
// miscompiles what follows a barrier that may be skipped.
#ifndef ACCEL_KERNELS_DEVICE_GROUP_H
#define ACCEL_KERNELS_DEVICE_GROUP_H

#include "accel/kernels/device/algebra.h"
#include "accel/kernels/device/parameters.h"

// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are types and names
#define AS_MEMBER(id, type, name) GLOBAL type *name;
#define AS_PARAMETER(id, type, name) GLOBAL type *name,
#define AS_ARGUMENT(id, type, name) name,

typedef struct context {
    DEVICE_BUFFERS(AS_MEMBER)
    unsigned first, end, id;
} context;

// A kernel's name is pasted at once, because OpenCL compilers may have a macro called dot.
#define PASTE(stem, bytes) stem##_##bytes
#define PASTE_EXPANDED(stem, bytes) PASTE(stem, bytes)
#define SYMBOL(stem) PASTE_EXPANDED(stem, REAL_BYTES)
#define KERNEL(name)                                                                               \
    ENTRY void SYMBOL(tela_##name)(DEVICE_BUFFERS(AS_PARAMETER) unsigned first, unsigned end,      \
                                   unsigned id)

// Opens a kernel: gathers its parameters into `c`.
#define ENTER(c) const context c = {DEVICE_BUFFERS(AS_ARGUMENT) first, end, id}

// Shares the places 0 .. count - 1 among the group's threads.
#define FOR_PLACES(place, count) for (unsigned place = THREAD; place < (count); place += THREADS)
// The same from the last thread down, so that other warps have a second job.
#define FOR_LAST_PLACES(place, count)                                                              \
    for (unsigned place = THREADS - 1 - THREAD; place < (count); place += THREADS)

// `at` is the place of the row's column, in each of its slice's slots.
#define FOR_SLOTS(at, start, row)                                                                  \
    for (size_t at = (size_t)(start)[(row) / SLICE] * SLICE + (row) % SLICE,                       \
                stop = (size_t)(start)[(row) / SLICE + 1] * SLICE;                                 \
         at < stop; at += SLICE)
// NOLINTEND(bugprone-macro-parentheses)

INLINE unsigned least_of(unsigned a, unsigned b)
{
    return a < b ? a : b;
}

INLINE unsigned own_chunk(const context *c)
{
    return c->first + GROUP;
}

INLINE unsigned row_at(const context *c, unsigned place)
{
    return own_chunk(c) * CHUNK + place;
}

// The place of a slice's k-th row. Each slice starts at another row, and so in another bank.
INLINE unsigned staggered(unsigned slice, unsigned k)
{
    return slice * SLICE + (slice + k) % SLICE;
}

INLINE real slice_scalar(const context *c, unsigned row, unsigned which)
{
    return c->of_slices[row / SLICE * SLICE_FIELDS + which];
}

INLINE bool row_is_done(const context *c, unsigned row)
{
    return slice_scalar(c, row, SLICE_DONE) != 0;
}

INLINE GLOBAL real *segment_scalars(const context *c, unsigned k)
{
    return c->of_segments + (size_t)k * SEGMENT_FIELDS;
}

INLINE bool is_solving(const context *c, unsigned k)
{
    return segment_scalars(c, k)[SEGMENT_STATUS] == ISLAND_SOLVING;
}

// From a term for each of the chunk's rows.
INLINE void store_sums(const context *c, LOCAL const real *terms)
{
    SYNC();
    FOR_PLACES (slice, CHUNK_SLICES) {
        real sum = 0;
        for (unsigned k = 0; k < SLICE; k++)
            sum += terms[staggered(slice, k)];
        c->sums[own_chunk(c) * CHUNK_SLICES + slice] = sum;
    }
}

#endif
