// expect: clean
#include <cstdio>
__global__ void append(int* x, int digit) { *x = 10 * *x + digit; }
int main() {
    int *x, host;
    cudaStream_t a, b;
    cudaStreamCreate(&a);
    cudaStreamCreate(&b);
    cudaMalloc(&x, sizeof(int));
    cudaMemset(x, 0, sizeof(int));
    append<<<1, 1, 0, a>>>(x, 1);
    append<<<1, 1>>>(x, 2);
    append<<<1, 1, 0, b>>>(x, 3);
    cudaMemcpy(&host, x, sizeof host, cudaMemcpyDeviceToHost);
    printf("%d\n", host);
    cudaStreamDestroy(a);
    cudaStreamDestroy(b);
    cudaFree(x);
}
