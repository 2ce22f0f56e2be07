// Each kernel's data flow. Devices load the entries and exchange by it, and SPEs plan their DMA.
#pragma once

#include "accel/layout.h"

#include <stdint.h>

// A buffer, or a part of one.
typedef enum operand_id {
    // Each chunk has a fixed range of these, and its kernels touch only that.
    OPERAND_EDGE_START,
    OPERAND_BEND_START,
    OPERAND_DYNAMIC_START,
    OPERAND_MASS,
    OPERAND_FILTER,
    OPERAND_PRESCRIBED,
    OPERAND_RHS,
    OPERAND_ARM,
    OPERAND_SOLUTION,
    OPERAND_RESIDUAL,
    OPERAND_INVERSE,
    OPERAND_DIRECTION,
    OPERAND_WORK,
    OPERAND_SLICE_SCALARS,
    OPERAND_SUMS,
    OPERAND_COARSE,
    CHUNK_OPERANDS,

    OPERAND_VALUES = CHUNK_OPERANDS, // of the matrix
    OPERAND_GATHERED,                // its columns, and p in any row
    OPERAND_SEGMENTS,
    OPERAND_SEGMENT_SCALARS,
    OPERAND_SLOTS,
    OPERAND_SLICE_BLOCKS,
    OPERAND_TREES, // the centres and the parents
    OPERAND_COUNT
} operand_id;

#define OF(name) (1U << OPERAND_##name)

typedef struct kernel_info {
    const char *entry;      // on a device its symbol is tela_ENTRY_4 or _8, by the size of a real
    uint32_t reads, writes; // sets of operands; one that is written in part is also read
    uint32_t exchanged;     // what the other devices need of the writes
    uint32_t threads;       // the most in a group on a device
} kernel_info;

extern const kernel_info kernel_table[DEVICE_KERNEL_COUNT];
