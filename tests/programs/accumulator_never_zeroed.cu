// expect: uninitialised
#include <cstdio>
__global__ void sum(int* total) { atomicAdd(total, threadIdx.x); } // here
int main() {
    int host, *total;
    cudaMalloc(&total, sizeof(int)); // allocated
    sum<<<1, 32>>>(total); // here
    cudaMemcpy(&host, total, sizeof host, cudaMemcpyDeviceToHost);
    printf("%d\n", host);
}
