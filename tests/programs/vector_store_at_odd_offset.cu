// expect: misaligned
#include <cstdio>
__global__ void fill(float4* x) { x[threadIdx.x] = make_float4(1, 2, 3, 4); } // here
int main() {
    float* x;
    cudaMalloc(&x, 64 * sizeof(float)); // allocated
    fill<<<1, 8>>>((float4*)(x + 1)); // here
    cudaDeviceSynchronize();
    printf("done\n");
}
