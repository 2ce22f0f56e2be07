// The device kernels, compiled as C.
#ifndef TESTS_ACCEL_CUDA_KERNELS_H
#define TESTS_ACCEL_CUDA_KERNELS_H

typedef struct host_kernel {
    const char *symbol;
    void (*call)(void *const *args); // as cuLaunchKernel takes them
} host_kernel;

// For each size of real. They end with a NULL symbol.
extern const host_kernel host_kernels_4[], host_kernels_8[];

#endif
