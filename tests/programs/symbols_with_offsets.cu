// expect: clean
#include <cstdio>
__constant__ int weights[4] = {1, 2, 3, 4};
__device__ int results[4];
__global__ void weigh() { results[threadIdx.x] += 10 * weights[threadIdx.x]; }
__global__ void bump(int* x) { x[threadIdx.x] += 1; }
int main() {
    int tail[2] = {7, 9}, host[4], *address;
    size_t bytes;
    cudaMemcpyToSymbol(weights, tail, sizeof tail, 2 * sizeof(int));
    weigh<<<1, 4>>>();
    cudaGetSymbolAddress((void**)&address, results);
    cudaGetSymbolSize(&bytes, results);
    bump<<<1, 4>>>(address);
    cudaMemcpy(host, address, bytes, cudaMemcpyDeviceToHost);
    cudaMemcpyFromSymbol(tail, results, sizeof tail, sizeof(int));
    printf("%zu: %d %d %d %d; %d %d\n", bytes, host[0], host[1], host[2], host[3], tail[0], tail[1]);
}
