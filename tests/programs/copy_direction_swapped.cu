// expect: bad-copy
#include <cstdio>
int main() {
    int host[8] = {1, 2, 3}, *device;
    cudaMalloc(&device, sizeof host);
    cudaMemcpy(device, host, sizeof host, cudaMemcpyDeviceToHost); // here
    printf("done\n");
}
