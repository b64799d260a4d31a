// expect: clean
// note: leak
#include <cstdio>
__global__ void answer(int* x) { *x = 42; }
int main() {
    int *x, host;
    cudaMalloc(&x, sizeof(int));
    answer<<<1, 1>>>(x);
    cudaMemcpy(&host, x, sizeof host, cudaMemcpyDeviceToHost);
    printf("%d\n", host);
}
