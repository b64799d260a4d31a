// launch: k --grid 1 --block 32 -- rand:32
// expect: clean
// result: arg0 = 1*32
#include <stdio.h>
#ifdef DP
__global__ void k(double* x){
#else
__global__ void k(float* x){
#endif
x[threadIdx.x]=1;}
int main(){float* d;cudaMalloc(&d,4);k<<<1,1>>>(d);}
