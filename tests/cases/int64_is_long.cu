// launch: k --grid 1 --block 32 -- rand:32
// expect: clean
// result: arg0 = 3..8 8*26
#include <stdint.h>
__global__ void k(float* a){int64_t i=threadIdx.x; uint64_t j=3; size_t n=4; a[i]=min(i,5L)+min(j,n);}
