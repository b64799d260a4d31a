// expect: race
#include <cstdio>
__global__ void fill(int* x) { x[threadIdx.x] = 5; }
int main() {
    int *host, *device;
    cudaMallocHost(&host, 128); // allocated
    cudaMalloc(&device, 128);
    fill<<<1, 32>>>(device);
    cudaMemcpyAsync(host, device, 128, cudaMemcpyDeviceToHost); // here
    printf("%d\n", host[31]); // here
    cudaDeviceSynchronize();
}
