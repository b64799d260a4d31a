// expect: out-of-bounds
#include <cstdio>
__global__ void fill(float* x) { x[threadIdx.x] = 1; } // here
int main() {
    float* x;
    cudaMalloc(&x, 64); // allocated
    fill<<<1, 64>>>(x); // here
    cudaDeviceSynchronize();
    printf("done\n");
}
