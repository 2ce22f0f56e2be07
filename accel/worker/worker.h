// What a back end implements. Every operation is queued, in order, and only `wait` blocks.
#pragma once

#include "accel/host/error.h"
#include "accel/host/simd.h"
#include "accel/host/team.h"
#include "accel/layout.h"

typedef enum backend_id {
    BACKEND_OPENMP,
    BACKEND_OPENCL,
    BACKEND_CUDA,
    BACKEND_SPE,
    BACKEND_COUNT
} backend_id;

enum { MAX_DEVICES = 16 };

typedef enum device_kind {
    DEVICE_CPU,
    DEVICE_GPU,
    DEVICE_INTEGRATED_GPU, // shares the host's memory, and so its bandwidth
    DEVICE_ACCELERATOR,
    DEVICE_MODEL, // software that stands in for hardware
} device_kind;

typedef struct device_info {
    char name[64];
    device_kind kind;
    bool has_double;
    bool runs_passes; // it has doubles, and lays structs out as the host does
    uint64_t memory;  // bytes; 0 where it is the host's
    uint64_t weight;  // speed beside the back end's other devices, from stated properties alone
    error_text unusable;
} device_info;

typedef struct device_list {
    uint32_t count;
    device_info items[MAX_DEVICES];
} device_list;

// Portable code (accel/portable.h) as the build has made it for devices, in single precision and in
// double. Those of a back end that is left out are NULL.
typedef struct pass_program {
    const char *opencl[2];
    const void *cuda[2];
} pass_program;

typedef struct worker_config {
    backend_id backend;
    uint32_t devices; // a bit for each of the back end's devices that is wanted; 0 takes the best
    uint32_t turn;    // if not 0, only one of them is taken, by round robin
    uint32_t units;   // how many of a device's processors to use, where that is a choice; 0 chooses
    team *threads;
    simd_level simd;
    bool is_double;
    const char *cache_folder;   // for programs built at run time; NULL keeps none
    const pass_program *passes; // for a device that can run them; NULL leaves it the kernels alone
} worker_config;

typedef struct kernel_list {
    const kernel_id *kernels;
    uint32_t count;
} kernel_list;

#define KERNELS(...)                                                                               \
    {                                                                                              \
        (const kernel_id[]){__VA_ARGS__}, sizeof((kernel_id[]){__VA_ARGS__}) / sizeof(kernel_id)   \
    }

// What has moved between the host's memory and a worker's own, as of the last wait.
typedef struct worker_traffic {
    uint64_t bytes;
    uint64_t commands;
    uint64_t overlapped; // commands that were prepared while an earlier one was still under way
    uint64_t launches, waits; // only on devices: of kernels, and of the host for their results
} worker_traffic;

// How a worker whose memory is too small for p gathers the entries that the product needs.
typedef enum gather_mode {
    GATHER_WINDOW,    // the nearest chunks are prefetched, and the rest is copied on demand
    GATHER_WHOLE,     // all of it is prefetched; if it does not fit, as GATHER_ON_DEMAND
    GATHER_ON_DEMAND, // each entry is copied for the slot that names it
} gather_mode;

typedef struct worker worker;

// The first member of each back end's own struct.
struct worker {
    char name[64];
    uint32_t run_ahead;     // how many iterations are worth queueing between two waits
    uint32_t units;         // what the config's came to; 0 where there is no choice
    bool has_trees;         // their buffers and kernels
    worker_traffic traffic; // stays zero in a worker that does not count
    struct mirror *mirror;  // only in one that has loaded the config's passes

    // Optional. Gives the number of chunks whenever it is set, before anything is sent.
    void (*partition)(worker *w, uint32_t chunks);
    // Gives a buffer its size and its copy on the host.
    void (*attach)(worker *w, buffer_id id, void *host, size_t bytes);
    // Both are NULL in a worker that uses the host's copies.
    void (*send)(worker *w, buffer_id id, size_t bytes);
    void (*fetch)(worker *w, buffer_id id, size_t bytes);
    void (*launch)(worker *w, kernel_list list, uint32_t chunks);
    // Optional. Holds for later launches; at first it is GATHER_WINDOW. Never changes a result.
    void (*set_gather)(worker *w, gather_mode mode);
    // Optional. Returns NULL, or why something queued since the last wait failed.
    const char *(*wait)(worker *w);
    void (*close)(worker *w);
};

typedef struct backend {
    // Adds to an empty list, or says why there is nothing to add. May load a driver.
    void (*list)(device_list *found, error_text *why);
    // `config->devices` is not 0, and `chosen` describes those devices in order. They are usable.
    // NULL with a reason, or with none if there is no memory.
    worker *(*open)(const worker_config *config, const device_list *chosen, error_text *why);
} backend;
