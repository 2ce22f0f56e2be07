// What accel/kernels/device/ asks of its compiler, in CUDA. The build sets REAL_BYTES.
#define TOTAL_BYTES 8

// Aiming for several groups on each multiprocessor would make ptxas spill registers.
#define ENTRY extern "C" __global__ __launch_bounds__(2 * CHUNK, REAL_BYTES == 4 ? 2 : 1)
#define LAYOUT_FUNCTION static __device__ __forceinline__
#define GLOBAL
#define LOCAL
#define SHARED __shared__
#define GROUP blockIdx.x
#define THREAD threadIdx.x
#define THREADS blockDim.x
#define SYNC() __syncthreads()
#define raise_flag(word) atomicExch(word, 1U)
#define leading_zeros(word) ((unsigned)__clz((int)(word)))
