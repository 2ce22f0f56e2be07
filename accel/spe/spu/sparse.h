// The kernels that read the matrix, which comes in pieces. Each does the chunk on `stage`.
#ifndef ACCEL_SPE_SPU_SPARSE_H
#define ACCEL_SPE_SPU_SPARSE_H

#include "accel/spe/spu/sweep.h"

typedef void sparse_kernel(const kernel_args *stage, sweep *matrix, uint32_t chunk);

#define sparse_product VARIANT_OF(sparse_product)
#define sparse_factor VARIANT_OF(sparse_factor)
#define sparse_coarsen VARIANT_OF(sparse_coarsen)

sparse_kernel sparse_product, sparse_factor, sparse_coarsen;

#endif
