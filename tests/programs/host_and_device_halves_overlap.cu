// expect: race
#include <cstdio>
__global__ void twice(int* x) { x[threadIdx.x] *= 2; } // here
int main() {
    int* x;
    cudaMallocManaged(&x, 100 * sizeof(int)); // allocated
    for (int i = 0; i < 100; i++) x[i] = i;
    twice<<<1, 50>>>(x); // here
    for (int i = 99; i >= 49; i--) x[i] *= 3; // here
    cudaDeviceSynchronize();
    printf("%d\n", x[49]);
}
