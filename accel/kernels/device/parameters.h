// The parameters of the device kernels, for the host and the device alike.
#ifndef ACCEL_KERNELS_DEVICE_PARAMETERS_H
#define ACCEL_KERNELS_DEVICE_PARAMETERS_H

#include "accel/layout.h"

// The halo's rows, and their entries of p; then the memory of accel/offload/mirror.h.
enum { HEAPS = 12 };
enum {
    BUFFER_HALO_ROWS = BUFFER_COUNT,
    BUFFER_HALO,
    BUFFER_ADDRESSES, // of all the buffers
    FIRST_HEAP,
    DEVICE_BUFFER_COUNT = FIRST_HEAP + HEAPS
};

#define HEAP_BUFFERS(X)                                                                            \
    X(HEAP_0, char, heap_0)                                                                        \
    X(HEAP_1, char, heap_1)                                                                        \
    X(HEAP_2, char, heap_2)                                                                        \
    X(HEAP_3, char, heap_3)                                                                        \
    X(HEAP_4, char, heap_4)                                                                        \
    X(HEAP_5, char, heap_5)                                                                        \
    X(HEAP_6, char, heap_6)                                                                        \
    X(HEAP_7, char, heap_7)                                                                        \
    X(HEAP_8, char, heap_8)                                                                        \
    X(HEAP_9, char, heap_9)                                                                        \
    X(HEAP_10, char, heap_10)                                                                      \
    X(HEAP_11, char, heap_11)

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define AS_BUFFER_ID(id, type, name) BUFFER_##id,
enum { BEFORE_HEAPS = FIRST_HEAP - 1, HEAP_BUFFERS(AS_BUFFER_ID) };

// Every entry takes all the buffers, in the order of their numbers, and then three unsigned
// numbers: the first and the end of what it works on, and its kernel_id.
#define DEVICE_BUFFERS(X)                                                                          \
    X(BEND_START, const unsigned, bend_start)                                                      \
    X(BEND_COLUMN, const unsigned, bend_column)                                                    \
    X(BEND_VALUE, const real, bend_value)                                                          \
    X(EDGE_START, const unsigned, edge_start)                                                      \
    X(EDGE_COLUMN, const unsigned, edge_column)                                                    \
    X(EDGE_VALUE, const real, edge_value)                                                          \
    X(DYNAMIC_START, const unsigned, dynamic_start)                                                \
    X(DYNAMIC_COLUMN, const unsigned, dynamic_column)                                              \
    X(DYNAMIC_VALUE, const real, dynamic_value)                                                    \
    X(MASS, const real, mass)                                                                      \
    X(FILTER, const real, filter)                                                                  \
    X(PRESCRIBED, const real, prescribed)                                                          \
    X(RHS, const real, rhs)                                                                        \
    X(ARM, const real, arm)                                                                        \
    X(SLICE_SCALARS, real, of_slices)                                                              \
    X(SEGMENTS, const segment, segments)                                                           \
    X(SEGMENT_SCALARS, real, of_segments)                                                          \
    X(SLOTS, const total, slots)                                                                   \
    X(SUMS, real, sums)                                                                            \
    X(COARSE, real4, coarse)                                                                       \
    X(SOLUTION, real, solution)                                                                    \
    X(RESIDUAL, real, residual)                                                                    \
    X(INVERSE, real, inverse)                                                                      \
    X(DIRECTION, real4, direction)                                                                 \
    X(WORK, real, work)                                                                            \
    X(CENTRES, const real4, centres)                                                               \
    X(SLICE_BLOCKS, real, slice_blocks)                                                            \
    X(PARENTS, real, parents)                                                                      \
    X(HALO_ROWS, const unsigned, halo_rows)                                                        \
    X(HALO, real4, halo)                                                                           \
    X(ADDRESSES, unsigned long, addresses)                                                         \
    HEAP_BUFFERS(X)

enum { ENTRY_NUMBERS = 3 };

#endif
