// What the files of the OpenCL back end share.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "accel/offload/device.h"

// The devices of every platform, in the order of their numbers. Returns how many.
uint32_t opencl_find(cl_device_id found[MAX_DEVICES], error_text *why);

typedef struct opencl_text {
    char text[256];
} opencl_text;

// Empty if the driver does not say.
opencl_text opencl_describe(cl_device_id id, cl_device_info what);

// The prelude and the solver's kernels as one text, from the build.
extern const char opencl_source[];

// A program, from the request's cache or else from source. NULL with a reason.
cl_program opencl_build(cl_context context, cl_device_id id, const char *source,
                        const device_request *request, error_text *why);

extern const device_operations opencl_operations;
