// Reads a PC2 point cache, a sample at a time.
#ifndef APP_IO_PC2_READ_H
#define APP_IO_PC2_READ_H

#include "app/problem.h"

#include <stdint.h>
#include <stdio.h>

// Sample k is of frame start + k * step. The format calls `step` the sample rate.
typedef struct pc2_header {
    uint32_t vertex_count, sample_count;
    double start, step;
} pc2_header;

typedef struct pc2_reader {
    FILE *stream;
    const char *path;
    pc2_header header; // the file is known to hold all that this promises
} pc2_reader;

// `source` is the FILE:LINE that named the file, for when it cannot be opened. On failure there is
// nothing to close.
bool pc2_reader_open(pc2_reader *r, const char *path, const char *source, problem *p);
void pc2_reader_close(pc2_reader *r);

// Fills `positions` (vertex_count x 3) with finite numbers.
bool pc2_read_sample(pc2_reader *r, uint32_t sample, double *positions, problem *p);

#endif
