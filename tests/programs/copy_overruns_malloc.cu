// expect: bad-copy
#include <cstdio>
#include <cstdlib>
int main() {
    int *host = (int*)malloc(100), *device;
    cudaMalloc(&device, 100 * sizeof(int));
    cudaMemset(device, 0, 100 * sizeof(int));
    cudaMemcpy(host, device, 100 * sizeof(int), cudaMemcpyDeviceToHost); // here
    printf("%d\n", host[0]);
}
