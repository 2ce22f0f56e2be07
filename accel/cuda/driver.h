// NVIDIA's driver, loaded on demand so that the same program starts where there is none.
#pragma once

#include <cuda.h>

#include "accel/offload/device.h"

// cuda.h turns some of these names into others, such as cuMemAlloc_v2, wherever they appear.
#define DRIVER_CALLS(X)                                                                            \
    X(cuInit)                                                                                      \
    X(cuGetErrorName)                                                                              \
    X(cuDriverGetVersion)                                                                          \
    X(cuDeviceGetCount)                                                                            \
    X(cuDeviceGet)                                                                                 \
    X(cuDeviceGetName)                                                                             \
    X(cuDeviceGetAttribute)                                                                        \
    X(cuDeviceTotalMem)                                                                            \
    X(cuDevicePrimaryCtxRetain)                                                                    \
    X(cuDevicePrimaryCtxRelease)                                                                   \
    X(cuCtxSetCurrent)                                                                             \
    X(cuModuleLoadData)                                                                            \
    X(cuModuleUnload)                                                                              \
    X(cuModuleGetFunction)                                                                         \
    X(cuMemAlloc)                                                                                  \
    X(cuMemFree)                                                                                   \
    X(cuMemAllocHost)                                                                              \
    X(cuMemFreeHost)                                                                               \
    X(cuMemsetD8Async)                                                                             \
    X(cuMemcpyHtoDAsync)                                                                           \
    X(cuMemcpyDtoHAsync)                                                                           \
    X(cuStreamCreate)                                                                              \
    X(cuStreamDestroy)                                                                             \
    X(cuStreamSynchronize)                                                                         \
    X(cuStreamBeginCapture)                                                                        \
    X(cuStreamEndCapture)                                                                          \
    X(cuEventCreate)                                                                               \
    X(cuEventDestroy)                                                                              \
    X(cuEventRecord)                                                                               \
    X(cuEventQuery)                                                                                \
    X(cuEventSynchronize)                                                                          \
    X(cuLaunchKernel)                                                                              \
    X(cuGraphInstantiateWithFlags)                                                                 \
    X(cuGraphLaunch)                                                                               \
    X(cuGraphDestroy)                                                                              \
    X(cuGraphExecDestroy)

#define AS_POINTER(name) __typeof__(name) *(name);
typedef struct cuda_driver {
    DRIVER_CALLS(AS_POINTER)
} cuda_driver;

// Loads the driver and starts it.
bool cuda_load(cuda_driver *cu, error_text *why);

const char *cuda_error_name(const cuda_driver *cu, CUresult code);

// 0 if the driver does not say.
uint32_t cuda_attribute(const cuda_driver *cu, CUdevice id, CUdevice_attribute what);

extern const device_operations cuda_operations;
