// The entry points of the device kernels and their parameters, for the host and the device alike.
#ifndef ACCEL_KERNELS_DEVICE_ENTRIES_H
#define ACCEL_KERNELS_DEVICE_ENTRIES_H

#include "accel/layout.h"

// `conclude` stands for every kernel that only turns sums into slots. The last two move the
// boundary between devices. An entry's symbol is tela_NAME_4 or tela_NAME_8, by the size of a real.
#define DEVICE_ENTRIES(X)                                                                          \
    X(factor)                                                                                      \
    X(begin)                                                                                       \
    X(guess)                                                                                       \
    X(product)                                                                                     \
    X(step)                                                                                        \
    X(direction)                                                                                   \
    X(coarsen)                                                                                     \
    X(step_restrict)                                                                               \
    X(axpy)                                                                                        \
    X(dot)                                                                                         \
    X(coarsen_top)                                                                                 \
    X(correct_top)                                                                                 \
    X(conclude)                                                                                    \
    X(pack)                                                                                        \
    X(unpack)

// The rows that a device shares with others, and their entries of the search direction.
enum { BUFFER_BOUNDARY_ROWS = BUFFER_COUNT, BUFFER_BOUNDARY, DEVICE_BUFFER_COUNT };

// Every entry takes all the buffers, in the order of their numbers, and then four unsigned numbers:
// the chunks in the system, the first and the end of what it works on, and its kernel_id.
#define DEVICE_BUFFERS(X)                                                                          \
    X(RING_START, const unsigned, ring_start)                                                      \
    X(RING_COLUMN, const unsigned, ring_column)                                                    \
    X(BEND_START, const unsigned, bend_start)                                                      \
    X(BEND_COLUMN, const unsigned, bend_column)                                                    \
    X(BEND_VALUE, const real, bend_value)                                                          \
    X(RING_VALUE, const real, ring_value)                                                          \
    X(LINK_START, const unsigned, link_start)                                                      \
    X(LINK_COLUMN, const unsigned, link_column)                                                    \
    X(LINK_VALUE, const real, link_value)                                                          \
    X(MASS, const real, mass)                                                                      \
    X(FILTER, const real, filter)                                                                  \
    X(PRESCRIBED, const real, prescribed)                                                          \
    X(GUESS, const real, guess)                                                                    \
    X(RHS, const real, rhs)                                                                        \
    X(SLOTS, total, slots)                                                                         \
    X(SOLUTION, real, solution)                                                                    \
    X(RESIDUAL, real, residual)                                                                    \
    X(INVERSE, real, inverse)                                                                      \
    X(DIRECTION, real4, direction)                                                                 \
    X(WORK, real, work)                                                                            \
    X(PARTIALS, total, partials)                                                                   \
    X(COARSE, real4, coarse)                                                                       \
    X(COARSE_INVERSE, symmetric3, coarse_inverse)                                                  \
    X(COARSE_SHARES, symmetric3, coarse_shares)                                                    \
    X(BOUNDARY_ROWS, const unsigned, boundary_rows)                                                \
    X(BOUNDARY, real4, boundary)

enum { ENTRY_NUMBERS = 4 };

#endif
