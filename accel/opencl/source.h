// The prelude and the device kernels as one text, which the build compiles in.
#ifndef ACCEL_OPENCL_SOURCE_H
#define ACCEL_OPENCL_SOURCE_H

#include <stddef.h>

typedef struct embedded_file {
    const char *name;
    const char *text; // followed by a NUL
    size_t size;
} embedded_file;

extern const embedded_file opencl_source[];

#endif
