// The solver's kernels.
#include "accel/cuda/prelude.cuh"

#include "accel/kernels/device/coarsen.h"
#include "accel/kernels/device/islands.h"
#include "accel/kernels/device/precondition.h"
#include "accel/kernels/device/project.h"

#include "accel/cuda/copies.h"
