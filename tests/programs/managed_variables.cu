// expect: clean
#include <cstdio>
__managed__ int total = 1000;
__managed__ int values[20];
__global__ void sum() { atomicAdd(&total, values[threadIdx.x]); }
int main() {
    printf("%d\n", total);
    for (int i = 0; i < 20; i++) values[i] = i * i;
    sum<<<1, 20>>>();
    cudaDeviceSynchronize();
    printf("%d\n", total);
}
