// expect: clean
#include <cstdio>
__global__ void __launch_bounds__(128) reverse(int* x) {
    extern __shared__ int tile[];
    tile[15000 + threadIdx.x] = threadIdx.x;
    __syncthreads(); // another thread fills the slot that is read next
    x[threadIdx.x] = tile[15000 + blockDim.x - 1 - threadIdx.x];
}
int main() {
    const int bytes = 60 * 1024;
    int* x;
    cudaMallocManaged(&x, 128 * sizeof(int));
    reverse<<<1, 128, bytes>>>(x);
    if (cudaGetLastError() != cudaSuccess) {
        printf("raising the shared memory limit\n");
        cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
    }
    for (int threads = 2048; threads; threads /= 2) {
        reverse<<<1, threads, bytes>>>(x);
        if (cudaGetLastError() == cudaSuccess) break;
        printf("%d threads refused\n", threads);
    }
    cudaDeviceSynchronize();
    printf("%d %d\n", x[0], x[127]);
    cudaFree(x);
}
