// expect: bad-copy
// says: 800
#include <cstdio>
int main() {
    float* device;
    cudaMalloc(&device, 100 * sizeof(float)); // allocated
    cudaMemset(device, 0, 100 * sizeof(double)); // here
    printf("done\n");
}
