// What accel/kernels/device/ asks of its compiler, in CUDA. The build sets REAL_BYTES.
#define TOTAL_BYTES 8

#define ENTRY extern "C" __global__ __launch_bounds__(CHUNK)
#define LAYOUT_FUNCTION static __device__ __forceinline__
#define GLOBAL
#define LOCAL
#define SHARED __shared__
#define GROUP blockIdx.x
#define THREAD threadIdx.x
#define THREADS blockDim.x
#define SYNC() __syncthreads()
