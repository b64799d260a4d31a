// launch: k --grid 1 --block 32 -- empty:32
// expect: clean
// result: arg0 = 4*3 4..32
#include <helper_cuda.h>
#include <helper_functions.h>
__global__ void k(int* o){o[threadIdx.x]=MAX(threadIdx.x,3)+MIN(1,2);}
