// The solver's kernels.
#include "accel/cuda/prelude.cuh"

#include "accel/kernels/device/galerkin.h"
#include "accel/kernels/device/precondition.h"
#include "accel/kernels/device/transform.h"
