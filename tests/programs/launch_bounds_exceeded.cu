// expect: failed-launch
// says: 128
#include <cstdio>
__global__ void __launch_bounds__(128) nothing() {}
int main() {
    nothing<<<1, 256>>>(); // here
    cudaDeviceSynchronize();
    printf("done\n");
}
