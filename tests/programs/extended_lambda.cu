// expect: clean
// flags: --extended-lambda
#include <cstdio>
template <class F> __global__ void each(F f) { f(threadIdx.x); }
int main() {
    int *x, step = 7;
    cudaMallocManaged(&x, 10 * sizeof(int));
    each<<<1, 10>>>([=] __device__(int i) { x[i] = step * i + 1; });
    cudaDeviceSynchronize();
    printf("%d %d\n", x[0], x[9]);
    cudaFree(x);
}
