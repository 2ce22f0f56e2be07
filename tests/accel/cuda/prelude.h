// What accel/kernels/device/ asks of its compiler, in C. The build sets REAL_BYTES.
#pragma once

#include "tests/accel/cuda/fibres.h"

#include <math.h>
#include <stdbool.h>

#define TOTAL_BYTES 8

#define ENTRY
#define GLOBAL
#define LOCAL
#define SHARED static
#define GROUP fibre_here.block
#define THREAD fibre_here.thread
#define THREADS fibre_here.threads
#define SYNC() fibres_barrier()
#define raise_flag(word) (*(word) = 1)
