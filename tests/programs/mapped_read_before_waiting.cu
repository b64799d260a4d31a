// expect: race
#include <cstdio>
__global__ void fill(int* x) { x[threadIdx.x] = 5; } // here
int main() {
    int *host, *device;
    cudaHostAlloc(&host, 32 * sizeof(int), cudaHostAllocMapped); // allocated
    host[3] = 0;
    cudaHostGetDevicePointer(&device, host, 0);
    fill<<<1, 32>>>(device); // here
    printf("%d\n", host[3]); // here
    cudaDeviceSynchronize();
}
