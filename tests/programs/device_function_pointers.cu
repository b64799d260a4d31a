// expect: clean
#include <cstdio>
using Operation = int (*)(int, int);
__device__ int add(int a, int b) { return a + b; }
__device__ int multiply(int a, int b) { return a * b; }
__device__ Operation operations[2] = {add, multiply};
__global__ void apply(Operation chosen) { printf("%d %d\n", operations[threadIdx.x](6, 7), chosen(3, threadIdx.x + 4)); }
int main() {
    Operation host[2];
    cudaMemcpyFromSymbol(host, operations, sizeof host);
    apply<<<1, 2>>>(host[1]);
    cudaDeviceSynchronize();
}
