// The solver's kernels.
#include "tests/accel/cuda/prelude.h"

#include "accel/kernels/device/coarsen.h"
#include "accel/kernels/device/islands.h"
#include "accel/kernels/device/precondition.h"
#include "accel/kernels/device/project.h"

#include "accel/cuda/copies.h"
