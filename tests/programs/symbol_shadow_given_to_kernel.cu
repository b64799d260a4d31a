// expect: wrong-memory
// says: table
#include <cstdio>
__device__ int table[32];
__global__ void fill(int* x) { x[threadIdx.x] = 1; } // here
int main() {
    fill<<<1, 32>>>(table); // here
    cudaDeviceSynchronize();
    printf("done\n");
}
