// expect: failed-launch
#include <cstdio>
__global__ void touch() {
    extern __shared__ int tile[];
    tile[threadIdx.x] = 1;
}
int main() {
    touch<<<1, 32, 60 * 1024>>>(); // here
    cudaDeviceSynchronize();
    printf("done\n");
}
