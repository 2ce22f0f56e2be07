// What accel/portable.h asks of its compiler, in OpenCL C 1.2.
#define TOTAL_BYTES 8
#include "accel/opencl/prelude.cl"

#include "accel/kernels/device/pass.h"

#define PORTABLE static

#define PRELUDE_HAS_FLOAT4
INLINE float4 min4(float4 a, float4 b) { return a < b ? a : b; }
INLINE float4 max4(float4 a, float4 b) { return a > b ? a : b; }
INLINE bool any4(int4 mask) { return any(mask); }

#define uint8_t uchar
#define uint32_t uint
#define int64_t long
#define uint64_t ulong
#define UINT32_MAX UINT_MAX
#define UINT64_MAX ULONG_MAX
#define NULL 0
#define fmaxf fmax

// OpenCL has these names for itself.
#define clamp clamp_double
#define quad real_quad

// Its strings are in another address space, and sim/tela.h's defaults, which no pass calls, have one.
#define tela_preset(name, material) tela_preset_unused()

#define word_read(word) atomic_or(word, 0U)
#define word_swap(word, value) atomic_xchg(word, value)
#define word_add(word, value) atomic_add(word, value)
#define word_max(word, value) atomic_max(word, value)
#define word_compare_swap(word, expected, value) atomic_cmpxchg(word, expected, value)
#define trailing_zeros(word) (31 - clz((word) & -(word)))
