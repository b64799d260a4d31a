// expect: bad-copy
#include <cstdio>
int main() {
    int host[16], *device;
    cudaMalloc(&device, 64 * sizeof(int));
    cudaMemset(device, 0, 64 * sizeof(int));
    cudaMemcpy(host, device, 64 * sizeof(int), cudaMemcpyDeviceToHost); // here
    printf("%d\n", host[0]);
}
