// What a back end implements. Every operation is queued, in order, and only `wait` blocks.
#ifndef ACCEL_WORKER_H
#define ACCEL_WORKER_H

#include "accel/layout.h"
#include "accel/simd.h"
#include "accel/team.h"

#include <stddef.h>

typedef struct worker_config {
    team *threads;
    simd_level simd;
    bool is_double;
} worker_config;

// A list of kernels that lives as long as the program, so that a worker may record it once.
typedef struct kernel_list {
    const kernel_id *kernels;
    uint32_t count;
} kernel_list;

typedef struct worker worker;

// The first member of each back end's own struct.
struct worker {
    char name[64];
    uint32_t run_ahead; // how many iterations are worth queueing between two waits

    // Gives a buffer its size and its copy on the host, which a worker on the host uses directly.
    void (*attach)(worker *w, buffer_id id, void *host, size_t bytes);
    void (*send)(worker *w, buffer_id id, size_t bytes);
    void (*fetch)(worker *w, buffer_id id, size_t bytes);
    void (*launch)(worker *w, kernel_list list, uint32_t chunks);
    // NULL, or why something queued since the last wait failed.
    const char *(*wait)(worker *w);
    void (*close)(worker *w);
};

// NULL if there is no memory.
worker *openmp_worker_open(const worker_config *config);

#endif
