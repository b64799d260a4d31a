// expect: failed-launch
// says: 2048
#include <cstdio>
__global__ void nothing() {}
int main() {
    nothing<<<1, 2048>>>(); // here
    if (cudaDeviceSynchronize() != cudaSuccess) return 3;
    printf("done\n");
}
