// Block Jacobi: P^-1 = (S D S)^+, where D is the 3 x 3 block diagonal of A.
#include "solver/precond/precond.h"

static precond_size size(const linear_system *s)
{
    const size_t bytes = (size_t)s->rows * SYMMETRIC_FIELDS * real_size(s->is_double);
    return (precond_size){bytes, bytes};
}

const precond jacobi_precond = {.size = size,
                                .setup = KERNELS(KERNEL_FACTOR),
                                .apply = KERNELS(KERNEL_UPDATE_XR, KERNEL_SUM),
                                .direction = KERNELS(KERNEL_UPDATE_P)};
