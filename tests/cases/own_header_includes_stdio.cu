// launch: k --grid 1 --block 32 -- rand:32
// expect: clean
// result: arg0 = 2*32
#include "own.h"
__global__ void k(float* a){a[threadIdx.x]=CDIV(3,2);}
int main(){}
