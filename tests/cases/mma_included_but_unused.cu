// launch: k --grid 1 --block 32 -- rand:32
// expect: clean
// result: arg0 = 1*32
#include <mma.h>
#include <thrust/device_vector.h>
__global__ void k(float* x){x[threadIdx.x]=1;}
