// The words of accel/portable.h on a device, after the prelude that algebra.h describes.
//
// A pass takes the same parameters as the solver's kernels. Its two numbers are the address of its
// context, from which pointers lead to all else; the buffers are there to stay resident.
#pragma once

#include "accel/kernels/device/parameters.h"

#define ON_DEVICE
#define INLINE LAYOUT_FUNCTION
#define HELPER PORTABLE
#define SELDOM __attribute__((noinline))

#define UNUSED __attribute__((unused))
#define AS_RESIDENT(id, type, name) UNUSED GLOBAL char *buffer_##id,
#define PASS_SYMBOL_(name, bytes) tela_##name##_##bytes
#define PASS_SYMBOL(name, bytes) PASS_SYMBOL_(name, bytes)
#define PASS(name)                                                                                 \
    ENTRY void PASS_SYMBOL(name, REAL_BYTES)(DEVICE_BUFFERS(AS_RESIDENT) unsigned context_low,     \
                                             unsigned context_high, UNUSED unsigned kernel_number)
// NOLINTNEXTLINE(bugprone-macro-parentheses,performance-no-int-to-ptr)
#define CONTEXT(type) ((type *)((size_t)context_high << 32 | context_low))
