// expect: use-after-free
#include <cstdio>
int main() {
    int host[32] = {}, *device;
    cudaMalloc(&device, sizeof host); // allocated
    cudaMemset(device, 1, sizeof host);
    cudaFree(device);
    cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost); // here
    printf("%d\n", host[0]);
}
