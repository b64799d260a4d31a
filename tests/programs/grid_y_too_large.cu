// expect: failed-launch
// says: 70000
#include <cstdio>
__global__ void nothing() {}
int main() {
    nothing<<<dim3(1, 70000), 1>>>(); // here
    cudaDeviceSynchronize();
    printf("done\n");
}
