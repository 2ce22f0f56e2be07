// A device with memory of its own: the little that differs between OpenCL and CUDA.
#pragma once

#include "accel/kernels/device/parameters.h"
#include "accel/worker/worker.h"

typedef struct entry_symbol {
    char text[64];
} entry_symbol;

entry_symbol symbol_of(const char *entry, bool is_double);

// Passes are numbered after the solver's kernels, as they are first run.
enum { MAX_KERNELS = DEVICE_KERNEL_COUNT + 96 };

typedef struct device_launch {
    uint32_t kernel;
    uint32_t groups;
    uint32_t numbers[ENTRY_NUMBERS];
} device_launch;

// Launches with no transfer between them.
enum { MAX_LAUNCHES = 48 };
typedef struct launch_batch {
    uint32_t count;
    device_launch items[MAX_LAUNCHES];
} launch_batch;

// Bytes of one of the DEVICE_BUFFER_COUNT buffers.
typedef struct region {
    uint32_t buffer;
    size_t offset, bytes;
} region;

enum { STAGES = 2 };

// The first member of each back end's own struct.
typedef struct device {
    error_text failure;
    void *stages[STAGES]; // pinned staging buffers, through which every transfer goes
} device;

typedef struct device_request {
    uint32_t index; // in the back end's list
    bool is_double;
    bool has_wide_totals; // sums and slots are doubles
    size_t stage_bytes;
    const char *cache_folder;
} device_request;

// Operations take effect in the order of the calls. After a failure only `stop` is called.
typedef struct device_operations {
    size_t size; // of the back end's own struct, which `start` is given zeroed
    void (*start)(device *d, const device_request *request);
    void (*stop)(device *d);

    // A second program, and one of its entries. A group of that has up to so many threads.
    void (*load_passes)(device *d, const device_request *request, const pass_program *program);
    void (*load_pass)(device *d, uint32_t kernel, const char *symbol, uint32_t threads);

    // Replaces a buffer with one of zeros.
    void (*allocate)(device *d, uint32_t buffer, size_t bytes);
    // `staged` lies within the stage.
    void (*upload)(device *d, uint32_t stage, const void *staged, region r);
    void (*download)(device *d, uint32_t stage, void *staged, region r);
    void (*run)(device *d, const launch_batch *batch);
    void (*finish)(device *d);

    // About the stage's last transfer.
    bool (*is_busy)(device *d, uint32_t stage);
    void (*await)(device *d, uint32_t stage);
} device_operations;

// The failure of an allocation, in the same words for every back end.
void device_out_of_memory(device *d, const char *code);
