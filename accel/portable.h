// Portable code: C that is compiled for the host, and again as OpenCL C and as CUDA.
//
// Every *.portable.c and *.device.c, and the forces' *.simd.c, go into one program for devices.
// There ON_DEVICE is defined, and a prelude gives these words their meaning:
//
//   PORTABLE           before a function that passes call
//   HELPER, INLINE     the same, in place of static and of static inline
//   SELDOM             after one of those: not to be inlined, as it would take its caller's
//   registers GLOBAL             before a pointer to the simulation's memory, as opposed to a
//   variable.
//                      A struct that is never a variable has it in its typedef.
//   PASS(name)         a function that runs once for each group of items; see solver/pass.h
//   CONTEXT(type)      in a pass, the struct that it was given
//   GROUP              and which group this is
//   THREAD, THREADS    which of the group's threads, and how many it has; on the host, one
//   SHARED, LOCAL      a pass's array that they all see, and a pointer into one
//   SYNC()             a barrier for them, which all must reach
#pragma once

#include "accel/layout.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are types and names
#ifndef ON_DEVICE
#define PORTABLE
#define HELPER static
#define SELDOM
#define INLINE static inline __attribute__((always_inline))
#define GLOBAL
#define PASS(name) void name(void *context, uint32_t group)
#define CONTEXT(type) ((type *)context)
#define GROUP group
#define THREAD 0
#define THREADS 1
#define SHARED
#define LOCAL
#define SYNC() (void)0
#endif

typedef struct span {
    uint32_t first, end;
} span;

#define FOR_SPAN(item, s)                                                                          \
    for (uint32_t item = (s).first, item##_end = (s).end; item < item##_end; item++)

// The same, shared among a group's threads.
#define FOR_EACH(item, s)                                                                          \
    for (uint32_t item = (s).first + THREAD, item##_end = (s).end; item < item##_end;              \
         item += THREADS)
// NOLINTEND(bugprone-macro-parentheses)

INLINE uint32_t min_u32(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

INLINE uint32_t max_u32(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

INLINE uint32_t groups_of(uint32_t size, size_t count)
{
    return (uint32_t)((count + size - 1) / size);
}

// The items of one group, where `count` items are taken `size` at a time.
INLINE span span_of(uint32_t index, uint32_t size, uint32_t count)
{
    return (span){index * size, min_u32(index * size + size, count)};
}

INLINE span span_within(span a, span b)
{
    return (span){max_u32(a.first, b.first), min_u32(a.end, b.end)};
}

// Relaxed atomic operations on a word. Those that change it return what it was. None is on floats,
// whose sums would depend on the order of the threads.
#ifndef word_read
#define word_read(word) __atomic_load_n(word, __ATOMIC_RELAXED)
#define word_swap(word, value) __atomic_exchange_n(word, value, __ATOMIC_RELAXED)
#define word_add(word, value) __atomic_fetch_add(word, value, __ATOMIC_RELAXED)
#define word_compare_swap(word, expected, value) __sync_val_compare_and_swap(word, expected, value)
#define trailing_zeros(word) ((uint32_t)__builtin_ctz(word))
#endif
