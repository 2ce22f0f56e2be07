// What accel/portable.h asks of its compiler, in CUDA.
#include "accel/cuda/prelude.cuh"

#include "accel/kernels/device/pass.h"

// Passes have smaller groups, and need more registers.
#undef ENTRY
#define ENTRY extern "C" __global__ __launch_bounds__(CHUNK, 1)
#define PORTABLE static __device__

#define word_read(word) (*(volatile const unsigned *)(word))
#define word_swap(word, value) atomicExch(word, value)
#define word_add(word, value) atomicAdd(word, value)
#define word_max(word, value) atomicMax(word, value)
#define word_compare_swap(word, expected, value) atomicCAS(word, expected, value)
#define trailing_zeros(word) ((unsigned)__ffs((int)(word)) - 1)

// CUDA's own vectors have no arithmetic.
#define PRELUDE_HAS_FLOAT4
#define float4 four_floats
#define int4 four_ints

struct int4 {
    int lanes[4];
    __device__ int operator[](int k) const { return lanes[k]; }
};

struct __align__(16) float4 {
    float lanes[4];
    __device__ float operator[](int k) const { return lanes[k]; }
};

#define EACH_LANE(result, type, op)                                                                \
    INLINE result operator op(type a, type b)                                                      \
    {                                                                                              \
        return {a[0] op b[0], a[1] op b[1], a[2] op b[2], a[3] op b[3]};                           \
    }
#define ARITHMETIC(op)                                                                             \
    EACH_LANE(float4, float4, op)                                                                  \
    INLINE float4 operator op(float4 a, float b) { return a op float4{b, b, b, b}; }               \
    INLINE float4 operator op(float a, float4 b) { return float4{a, a, a, a} op b; }

ARITHMETIC(+)
ARITHMETIC(-)
ARITHMETIC(*)
ARITHMETIC(/)
EACH_LANE(int4, float4, <)
EACH_LANE(int4, int4, &)
EACH_LANE(int4, int4, |)
INLINE float4 operator-(float4 a) { return -1.0F * a; }

#define EACH_OF(function, a, b)                                                                    \
    {function(a[0], b[0]), function(a[1], b[1]), function(a[2], b[2]), function(a[3], b[3])}
INLINE float4 min4(float4 a, float4 b) { return EACH_OF(fminf, a, b); }
INLINE float4 max4(float4 a, float4 b) { return EACH_OF(fmaxf, a, b); }
INLINE bool any4(int4 mask) { return mask[0] | mask[1] | mask[2] | mask[3]; }
