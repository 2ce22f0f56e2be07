// The linear system A x = b under a filter, in the format of accel/layout.h.
//
// Its arrays are the master's own, so whoever fills them writes straight into what the workers
// read.
#pragma once

#include "accel/host/error.h"
#include "accel/host/pool.h"
#include "accel/host/reals.h"
#include "accel/host/simd.h"

#ifndef ON_DEVICE
#include "accel/master/master.h"
#endif

// One of the matrix's sums over neighbours, in sliced ELLPACK format.
typedef struct sparse_part {
    GLOBAL uint32_t *start;  // (slices + 1)
    GLOBAL uint32_t *column; // (slots x SLICE)
    reals value;             // (slots x fields x SLICE)
} sparse_part;

typedef enum part_id { PART_EDGE, PART_BEND, PART_DYNAMIC, PART_COUNT } part_id;

// The multilevel preconditioner solves directly for the rigid motions of up to this many slices.
enum { MAX_TOP_NODES = 64 };

// Rows that only the dynamic part couples to others.
typedef struct system_piece {
    span slices;
    uint32_t first_parent; // in its tree
    double goal;           // it is solved once its share of r' P^-1 r is down to this
    // Its solution also gets the coarse correction for the last residual, if the preconditioner
    // has one. That takes most of the smooth error, but `residual` does not show it.
    bool ends_on_coarse;

    // Found by each solve:
    uint32_t island;
    uint32_t next; // the island's next piece, or NO_PIECE
} system_piece;

#define NO_PIECE UINT32_MAX

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_ISLAND_PIECES(k, s, index)                                                             \
    for (uint32_t k = (s)->islands[index].first_piece; k != NO_PIECE; k = (s)->pieces[k].next)
// NOLINTEND(bugprone-macro-parentheses)

typedef struct island {
    uint32_t first_piece, first_segment;
    uint32_t slice_count;
} island;

typedef GLOBAL struct linear_system {
    GLOBAL struct master *workers;
    // Unless it is NULL, passes fill the system on that device, and the host's copies are stale.
    GLOBAL struct mirror *mirror;
    error_text unusable; // why system_open failed, unless for want of memory
    GLOBAL struct team *threads;
    simd_level simd;
    bool is_double;
    uint32_t rows; // padded to whole chunks
    uint32_t slices, chunks;
    bool pattern_changed;

    sparse_part parts[PART_COUNT];
    reals mass, filter, prescribed, rhs;
    reals arms;
    GLOBAL double (*centres)[3]; // (slices) that the arms start from
    reals tree_centres;          // only on a device
    reals solution, residual;

    uint32_t piece_count, island_count, segment_count;
    uint32_t parent_count, tree_height;
    GLOBAL system_piece *pieces;
    GLOBAL island *islands;
    GLOBAL uint32_t *slice_piece; // (slices)
    // (pieces) Under a mirror, a union-find of those that the dynamic part couples. A root is the
    // least of its set.
    GLOBAL uint32_t *joined;
    pool memory;

    GLOBAL segment *segments;
    reals segment_scalars, slice_scalars, sums, coarse;
    GLOBAL double *slots;
    GLOBAL struct multilevel *multilevel; // NULL until that preconditioner is first set up
} linear_system;

struct worker_config;

// These are false if there is no memory, and the first also if the back end is unusable.
bool system_open(linear_system *s, const struct worker_config *config);
void system_close(linear_system *s);

// Makes a system of empty parts, whose rows all have unit mass and are fixed at zero. The pieces
// have these numbers of rows, and each starts a slice.
bool system_resize(linear_system *s, const uint32_t *piece_rows, uint32_t piece_count);

// Takes the number of slots that each slice needs, from start[slice + 1], and turns `start` into
// offsets. The columns and values are then the caller's to fill, unused slots included.
bool system_size_part(linear_system *s, part_id id);

// The same where only the device has `start`.
bool system_size_slots(linear_system *s, part_id id, uint32_t slots);

// Adds it to a mirror. Once that is committed, the second hands it over. The third brings
// the host's copies up to date.
void system_mirror(linear_system *s, struct mirror *m);
void system_enter_mirror(linear_system *s, struct mirror *m);
void system_fetch(linear_system *s);

// Before a solve: each slice's scalars, and its centre in the tree.
PASS(start_slices);

// What the bend part is multiplied by, in a piece's rows.
void system_set_bend_scale(linear_system *s, uint32_t piece, double scale);

INLINE double system_bend_scale(const linear_system *s, size_t row)
{
    return real_get(s->slice_scalars, row / SLICE * SLICE_FIELDS + SLICE_BEND_SCALE);
}

// These are as of the last time that the segments' scalars were fetched.
INLINE double island_scalar(const linear_system *s, uint32_t index, enum segment_field which)
{
    const size_t first = s->islands[index].first_segment;
    return real_get(s->segment_scalars, first * SEGMENT_FIELDS + which);
}

INLINE enum island_status island_status(const linear_system *s, uint32_t index)
{
    return (enum island_status)island_scalar(s, index, SEGMENT_STATUS);
}

// Or has broken down.
INLINE bool system_is_solved(const linear_system *s)
{
    uint32_t index = 0;
    while (index < s->island_count && island_status(s, index) != ISLAND_SOLVING)
        index++;
    return index == s->island_count;
}

INLINE size_t part_fields(part_id id)
{
    return id == PART_BEND ? 1 : BLOCK_FIELDS;
}
