// expect: failed-launch
#include <cstdio>
__global__ void hello() { printf("hello\n"); }
int main() {
    const int n = 100;
    hello<<<n / 256, 256>>>(); // here
    cudaDeviceSynchronize();
}
