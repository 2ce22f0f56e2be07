// What the solver and every worker agree on: the buffers, the scalar slots and the kernels.
//
// A row is a particle, or padding. Rows are stored in slices, field by field: field f of a record
// with n fields is at [(n * (row / SLICE) + f) * SLICE + row % SLICE], so that SIMD lanes or GPU
// threads read side by side. Each connected piece of cloth is padded to whole slices, and the
// system to whole chunks. Workers are given whole chunks, and sums run over slices in order, so the
// number of workers never changes a result.
//
// The matrix is in difference form, which keeps momentum even in single precision:
//
//   (A p)_i = mass_i p_i + sum_j edge_ij (p_j - p_i) + sum_j dynamic_ij (p_j - p_i)
//                        + bend_scale sum_j bend_ij (p_j - p_i)
//
// Each sum is in sliced ELLPACK format: SELL-C-sigma (Kreutzer et al. 2014) with C = SLICE and no
// sorting. Slice s owns the slots start[s] .. start[s + 1]; a slot has a column and a value for
// each row of the slice; padding has the value zero.
#ifndef ACCEL_LAYOUT_H
#define ACCEL_LAYOUT_H

#include <stddef.h>

// Device compilers read this file too, and have their own words for it.
#ifndef LAYOUT_FUNCTION
#define LAYOUT_FUNCTION static inline
#define leading_zeros(word) ((unsigned)__builtin_clz(word))
#endif

enum { SLICE_BITS = 4, SLICE = 1 << SLICE_BITS, CHUNK_SLICES = 16, CHUNK = SLICE * CHUNK_SLICES };

// Where a row's first field is, in sliced records of `fields` fields. The next is SLICE further on.
LAYOUT_FUNCTION size_t sliced(size_t row, size_t fields)
{
    return row / SLICE * SLICE * fields + row % SLICE;
}

// Fields in a record. A symmetric block is xx yy zz xy xz yz, and a full one goes row by row.
// A filter is a unit or zero normal n and a weight w of 0 or 1, which stand for S = w (I - n n').
enum { VECTOR_FIELDS = 3, FILTER_FIELDS = 4, SYMMETRIC_FIELDS = 6, BLOCK_FIELDS = 9 };

// Pieces that the matrix couples form an island. Each island is a system of its own, with its own
// alpha and beta, and each slice has a copy of those. These records are not sliced.
enum slice_field { SLICE_ALPHA, SLICE_BETA, SLICE_DONE, SLICE_BEND_SCALE, SLICE_FIELDS };

// A slice's force and torque, or its translation and rotation; each is followed by a spare field.
enum coarse_field { COARSE_LINEAR, COARSE_SUM = 3, COARSE_ANGULAR, COARSE_FIELDS = 8 };

// Sums over an island are a segmented reduction. A segment is a run of one piece's slices, and they
// are listed island by island and piece by piece.
enum { SEGMENT_LEVELS = 3, SEGMENT_SLICES = 1 << 2 * SEGMENT_LEVELS };

typedef struct segment {
    unsigned first, end;               // slices
    unsigned island_first, island_end; // segments
    unsigned piece_first, piece_end;   // slices
    unsigned first_parent;             // in the piece's tree
} segment;

enum segment_field {
    SEGMENT_GOAL, // in a piece's last segment, the r' P^-1 r at which it is solved; else negative
    SEGMENT_SUM,

    // Of the island, in its first segment. On a device each of the others has a copy.
    SEGMENT_DELTA, // r' P^-1 r
    SEGMENT_FLOOR, // under which no goal is taken
    SEGMENT_STATUS,
    SEGMENT_ITERATIONS,
    SEGMENT_FIELDS
};

enum island_status { ISLAND_SOLVING, ISLAND_CONVERGED, ISLAND_BROKE_DOWN };

// On a device, each piece has a tree of rigid aggregates; see solver/precond/hierarchical.c.
enum { CHILDREN = 4, RIGID = 6, RIGID_BLOCK = RIGID * RIGID, FAMILY = CHILDREN * RIGID };

LAYOUT_FUNCTION unsigned nodes_over(unsigned slices, unsigned level)
{
    return ((slices - 1) >> 2 * level) + 1;
}

// The level of the root, which is never a slice.
LAYOUT_FUNCTION unsigned tree_height(unsigned slices)
{
    return 1 + (31 - leading_zeros((slices - 1) | 1)) / 2;
}

// A node has its diagonal block, and one for each earlier sibling of each ancestor.
LAYOUT_FUNCTION size_t node_block_fields(unsigned greatest_height)
{
    return (size_t)(1 + (CHILDREN - 1) * greatest_height) * RIGID_BLOCK;
}

// A segment has so many parents of its own, and stands for one more in the levels above.
enum { SEGMENT_PARENTS = (SEGMENT_SLICES - 1) / (CHILDREN - 1) };

// The levels are applied in tiers, with a launch for each: a segment's own, and then so many at a
// time.
enum { TIER_LEVELS = 4 };

// The level of the tier's leaves.
LAYOUT_FUNCTION unsigned tier_floor(unsigned tier)
{
    return tier == 0 ? 0 : SEGMENT_LEVELS + (tier - 1) * TIER_LEVELS;
}

// A parent's record.
enum parent_field {
    PARENT_VECTOR, // by coarse_field, where it is a leaf of a tier: its load, and then its motion
    PARENT_FACTOR = PARENT_VECTOR + COARSE_FIELDS, // by columns
    PARENT_BLOCKS = PARENT_FACTOR + FAMILY * FAMILY
};

// Each of the matrix's three parts has its starts, columns and values in a run of buffers.
enum { ELL_COLUMN = 1, ELL_VALUE, ELL_BUFFERS };

typedef enum buffer_id {
    // Sent when the topology changes.
    BUFFER_BEND_START, // neighbours across a hinge
    BUFFER_BEND_COLUMN,
    BUFFER_BEND_VALUE, // scalars
    BUFFER_EDGE_START, // neighbours along an edge
    BUFFER_EDGE_COLUMN,

    // Sent for each solve.
    BUFFER_EDGE_VALUE,    // blocks
    BUFFER_DYNAMIC_START, // particles in contact, and the wings of stiff creases
    BUFFER_DYNAMIC_COLUMN,
    BUFFER_DYNAMIC_VALUE, // blocks
    BUFFER_MASS,          // symmetric blocks
    BUFFER_FILTER,
    BUFFER_PRESCRIBED,      // z, the solution in the directions that the filter removes
    BUFFER_RHS,             // b
    BUFFER_ARM,             // where the row is, from its slice's centre
    BUFFER_SLICE_SCALARS,   // by slice_field
    BUFFER_SEGMENTS,        // from here to BUFFER_SUMS, every device has the whole buffer
    BUFFER_SEGMENT_SCALARS, // by segment_field; also fetched
    BUFFER_SLOTS,           // doubles, by slot_id

    // With the multigrid cycle, these meet the host in each iteration.
    BUFFER_SUMS,   // a real for each slice
    BUFFER_COARSE, // by coarse_field, for each slice

    // Fetched after each solve.
    BUFFER_SOLUTION, // x
    BUFFER_RESIDUAL, // r = b - A x, unfiltered: minus the impulses of the constraints

    // Only ever on the worker.
    BUFFER_INVERSE,   // symmetric blocks: the filtered inverse of the diagonal
    BUFFER_DIRECTION, // p, four reals a row and not sliced, since it is read by index
    BUFFER_WORK,      // A p, and then block Jacobi's share of P^-1 r

    // Only on devices.
    FIRST_TREE_BUFFER,
    BUFFER_CENTRES =
        FIRST_TREE_BUFFER, // of each slice, and its number in its piece; for each solve
    BUFFER_SLICE_BLOCKS,
    BUFFER_PARENTS, // by parent_field

    BUFFER_COUNT
} buffer_id;

typedef enum slot_id {
    SLOT_SEGMENTS,    // how many there are
    SLOT_TREE_HEIGHT, // the greatest; 0 if the preconditioner has no trees
    SLOT_TOLERANCE,   // an island's floor, over its first delta
    SLOT_COUNT
} slot_id;

typedef enum kernel_id {
    // On every chunk. accel/worker/kernel_table.c has the data flow of each. An island that is done
    // has alpha = 0, and a worker may skip its slices. So it may also run ahead of the host.
    KERNEL_FACTOR,             // inverts the diagonal blocks
    KERNEL_BEGIN,              // x = 0, r = b, p = z, A p = 0
    KERNEL_PRODUCT,            // A p; sums p' A p
    KERNEL_UPDATE_XR,          // x += alpha p, r -= alpha A p, work = D^-1 S r; sums r' work
    KERNEL_UPDATE_P,           // p = work + beta p
    KERNEL_UPDATE_XR_RESTRICT, // KERNEL_UPDATE_XR, with coarse = Z' r and the sum in COARSE_SUM
    KERNEL_PROLONG_UPDATE_P,   // p = work + Z coarse + beta p
    KERNEL_AXPY,               // x += alpha b; this and the next are only for timing
    KERNEL_DOT,                // sums r' work

    // On every segment.
    KERNEL_SUM,   // of its slices' sums
    KERNEL_START, // delta and the floor; beta = 0
    KERNEL_ALPHA, // alpha = delta / p' A p
    KERNEL_BETA,  // beta = new delta / delta; counts an iteration

    KERNEL_COUNT,
    FIRST_SCALAR_KERNEL = KERNEL_SUM,

    // Only on devices.
    KERNEL_PROJECT = KERNEL_COUNT, // the slices' blocks of Z' A Z
    KERNEL_COARSEN,                // the parents' blocks, level by level
    KERNEL_FACTOR_PARENTS,
    // Takes coarse from loads to motions, tier by tier, and sums r' P^-1 r by segment. What the
    // upper tiers add to the motions comes down with KERNEL_START or KERNEL_BETA.
    KERNEL_TRANSFORM,

    // Only between devices.
    KERNEL_PACK_HALO,
    KERNEL_UNPACK_HALO,

    KERNEL_LOCATE, // only for a mirror: where each buffer is on the device
    DEVICE_KERNEL_COUNT
} kernel_id;

#endif
