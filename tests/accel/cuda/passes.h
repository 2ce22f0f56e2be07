// What accel/portable.h asks of its compiler, in C.
#pragma once

#include "tests/accel/cuda/prelude.h"

#include "accel/kernels/device/pass.h"

#define PORTABLE static __attribute__((unused))

// Only devices have this. A fibre runs until it comes to a barrier, so it needs no atomic.
static inline void word_max(unsigned *word, unsigned value)
{
    *word = value > *word ? value : *word;
}
