// The solver's kernels.
#include "tests/accel/cuda/prelude.h"

#include "accel/kernels/device/galerkin.h"
#include "accel/kernels/device/precondition.h"
#include "accel/kernels/device/transform.h"
