// What accel/kernels/device/ asks of its compiler, in OpenCL C 1.2.

// Without it, two makes of device would round the same row differently.
#pragma OPENCL FP_CONTRACT OFF

#if TOTAL_BYTES == 8
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#else
// So that a stray double is an error on every device, and not only on those that lack the type.
#define double this_device_has_no_double
#endif

#define ENTRY __kernel
#define LAYOUT_FUNCTION static inline __attribute__((always_inline))
#define GLOBAL __global
#define LOCAL __local
#define SHARED __local
#define GROUP ((unsigned)get_group_id(0))
#define THREAD ((unsigned)get_local_id(0))
#define THREADS ((unsigned)get_local_size(0))
#define raise_flag(word) atomic_xchg(word, 1U)
#define leading_zeros(word) clz(word)
#define SYNC() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
