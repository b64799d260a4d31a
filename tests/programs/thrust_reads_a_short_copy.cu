// expect: uninitialised
#include <cstdio>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
int main() {
    int host[100] = {1}, *device;
    cudaMalloc(&device, sizeof host); // allocated
    cudaMemcpy(device, host, 100, cudaMemcpyHostToDevice); // here
    printf("%d\n", thrust::reduce(thrust::device, device, device + 100)); // here
    cudaFree(device);
}
