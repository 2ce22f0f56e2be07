// Brings a chunk's rows of the matrix through the local store, a few slots at a time, so that rows
// of any width fit.
//
// Three things go on at once: one piece is worked on, the next one's missing entries of p arrive,
// and so do the columns and values of those after it.
#ifndef ACCEL_SPE_SPU_SWEEP_H
#define ACCEL_SPE_SPU_SWEEP_H

#include "accel/spe/spu/window.h"

enum { PIECE_SLOTS = 8, PIECE_ENTRIES = PIECE_SLOTS * SLICE, PIECES = 4 };

// A run of slots from one part of the matrix, as a matrix of one chunk.
typedef struct piece {
    bool scalar;
    uint32_t first_slice, end_slice; // the others are empty
    uint32_t start[CHUNK_SLICES + 1];
    uint32_t *column;
    real *value;
    lookup entries;
} piece;

typedef struct sweep {
    const task *task;
    bool needs_vector;
    window vector;
    piece pieces[PIECES];

    const kernel_args *stage;
    uint32_t part, slot;                  // where the next piece begins
    uint32_t requested, resolved, served; // counts of pieces
} sweep;

#define sweep_open VARIANT_OF(sweep_open)
#define sweep_begin VARIANT_OF(sweep_begin)
#define sweep_next VARIANT_OF(sweep_next)

// May take all the room that the task has left. Without the vector, there are no columns either.
void sweep_open(sweep *s, task *t, bool needs_vector);

// For each of the task's chunks in order, on a stage that holds its starts. Returns the chunk's own
// entries of p, if they are needed.
const quad *sweep_begin(sweep *s, const kernel_args *stage, uint32_t chunk);

// NULL at the chunk's end. A piece lasts until the next call.
const piece *sweep_next(sweep *s);

#endif
