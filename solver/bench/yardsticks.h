// What the solver's kernels are measured against, on the host's processor.
#ifndef SOLVER_BENCH_YARDSTICKS_H
#define SOLVER_BENCH_YARDSTICKS_H

#include "solver/bench/formats.h"

enum { STREAM_GRAIN = 512 }; // bytes

// Memory to be read from end to end, a piece at a time.
typedef struct stream {
    const char *data;
    size_t piece_bytes; // a multiple of STREAM_GRAIN
    double *sums;       // (pieces) so that the reads are not optimised away
} stream;

typedef struct yardstick_table {
    team_task *read;                 // takes a stream and a piece
    team_task *product[ROW_FORMATS]; // takes a row_matrix and a chunk of particles
} yardstick_table;

const yardstick_table *yardsticks_for(simd_level simd, bool is_double);

#endif
