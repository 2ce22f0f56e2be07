#include "accel/worker/kernel_table.h"

enum {
    MATRIX = OF(EDGE_START) | OF(BEND_START) | OF(DYNAMIC_START) | OF(VALUES) | OF(MASS) |
             OF(SLICE_SCALARS), // for the bend scale
    XR = OF(SOLUTION) | OF(RESIDUAL) | OF(WORK),
    XR_READS = XR | OF(DIRECTION) | OF(FILTER) | OF(INVERSE) | OF(SLICE_SCALARS),
    P_READS = OF(DIRECTION) | OF(WORK) | OF(SLICE_SCALARS),
    SCALARS = OF(SLICE_SCALARS) | OF(SEGMENT_SCALARS),
    SCALAR_READS = SCALARS | OF(SEGMENTS) | OF(SLOTS),
    SUM_READS = OF(SUMS) | OF(SEGMENTS) | OF(SEGMENT_SCALARS) | OF(SLOTS),
    TREE_READS = OF(SEGMENTS) | OF(SEGMENT_SCALARS) | OF(SLOTS) | OF(TREES),
};

// {entry, reads, writes, exchanged, threads}
const kernel_info kernel_table[DEVICE_KERNEL_COUNT] = {
    [KERNEL_FACTOR] = {"factor", MATRIX | OF(FILTER), OF(INVERSE), 0, CHUNK},
    [KERNEL_BEGIN] = {"begin", OF(RHS) | OF(PRESCRIBED), XR | OF(DIRECTION), OF(DIRECTION), CHUNK},
    [KERNEL_PRODUCT] = {"product", MATRIX | OF(GATHERED), OF(WORK) | OF(SUMS), OF(SUMS), CHUNK},
    [KERNEL_UPDATE_XR] = {"update_xr", XR_READS, XR | OF(SUMS), OF(SUMS), CHUNK},
    [KERNEL_UPDATE_P] = {"update_p", P_READS, OF(DIRECTION), OF(DIRECTION), CHUNK},
    [KERNEL_UPDATE_XR_RESTRICT] = {"update_xr_restrict", XR_READS | OF(ARM), XR | OF(COARSE),
                                   OF(COARSE), CHUNK},
    [KERNEL_PROLONG_UPDATE_P] = {"update_p", P_READS | OF(FILTER) | OF(ARM) | OF(COARSE),
                                 OF(DIRECTION), OF(DIRECTION), CHUNK},
    [KERNEL_AXPY] = {"axpy", OF(SOLUTION) | OF(RHS) | OF(SLICE_SCALARS), OF(SOLUTION), 0, CHUNK},
    [KERNEL_DOT] = {"dot", OF(RESIDUAL) | OF(WORK), OF(SUMS), OF(SUMS), CHUNK},

    [KERNEL_SUM] = {"sum_segments", SUM_READS, OF(SEGMENT_SCALARS), 0, SEGMENT_SLICES},
    [KERNEL_START] = {"update_islands", SCALAR_READS, SCALARS, 0, 2 * SEGMENT_SLICES},
    [KERNEL_ALPHA] = {"update_islands", SCALAR_READS, SCALARS, 0, 2 * SEGMENT_SLICES},
    [KERNEL_BETA] = {"update_islands", SCALAR_READS, SCALARS, 0, 2 * SEGMENT_SLICES},

    [KERNEL_PROJECT] = {"project", TREE_READS | MATRIX | OF(GATHERED) | OF(FILTER) | OF(ARM),
                        OF(SLICE_BLOCKS), OF(SLICE_BLOCKS), RIGID *SLICE},
    [KERNEL_COARSEN] = {"coarsen", TREE_READS | OF(SLICE_BLOCKS), OF(TREES), 0, CHUNK / 2},
    [KERNEL_FACTOR_PARENTS] = {"factor_parents", TREE_READS | OF(SLICE_BLOCKS), OF(TREES), 0, 64},
    [KERNEL_TRANSFORM] = {"transform", TREE_READS | OF(COARSE),
                          OF(TREES) | OF(COARSE) | OF(SEGMENT_SCALARS), 0, 2 * CHUNK},

    [KERNEL_PACK_HALO] = {"pack_halo", OF(DIRECTION), 0, 0, CHUNK},
    [KERNEL_UNPACK_HALO] = {"unpack_halo", OF(DIRECTION), OF(DIRECTION), 0, CHUNK},
    [KERNEL_LOCATE] = {"locate", 0, 0, 0, CHUNK},
};
