// What accel/portable.h asks of its compiler, in C.
#pragma once

#include "tests/accel/cuda/prelude.h"

#include "accel/kernels/device/pass.h"

#define PORTABLE static __attribute__((unused))
