// launch: k --grid 1 --block 32 -- rand:32
// expect: clean
// result: arg0 = 1..31 31
#include <cuda.h>
#include <cuda_runtime.h>
__global__ void k(float* a){
#if CUDA_VERSION >= 9000
a[threadIdx.x]=__shfl_down_sync(~0u,threadIdx.x,1);
#else
a[threadIdx.x]=__shfl_down(threadIdx.x,1);
#endif
}
