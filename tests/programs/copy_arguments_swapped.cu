// expect: bad-copy
#include <cstdio>
__global__ void fill(int* x) { x[threadIdx.x] = threadIdx.x; }
int main() {
    int host[8] = {}, *device;
    cudaMalloc(&device, sizeof host);
    fill<<<1, 8>>>(device);
    cudaMemcpy(device, host, sizeof host, cudaMemcpyDeviceToHost); // here
    printf("%d\n", host[7]);
}
