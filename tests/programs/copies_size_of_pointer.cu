// expect: uninitialised
#include <cstdio>
#include <cstdlib>
__global__ void twice(const int* x, int* y) { y[threadIdx.x] = 2 * x[threadIdx.x]; } // here
int main() {
    int *host = (int*)calloc(32, sizeof(int)), *x, *y;
    cudaMalloc(&x, 32 * sizeof(int)); // allocated
    cudaMalloc(&y, 32 * sizeof(int));
    cudaMemcpy(x, host, sizeof(host), cudaMemcpyHostToDevice); // here
    twice<<<1, 32>>>(x, y); // here
    cudaMemcpy(host, y, 32 * sizeof(int), cudaMemcpyDeviceToHost);
    printf("%d\n", host[31]);
}
