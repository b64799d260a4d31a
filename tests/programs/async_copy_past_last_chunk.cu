// expect: bad-copy
#include <cstdio>
int main() {
    int *host, *device;
    cudaMallocHost(&host, 128 * sizeof(int));
    cudaMalloc(&device, 100 * sizeof(int)); // allocated
    for (int i = 0; i < 128; i++) host[i] = i;
    for (int at = 0; at < 100; at += 32)
        cudaMemcpyAsync(device + at, host + at, 32 * sizeof(int), cudaMemcpyHostToDevice); // here
    cudaDeviceSynchronize();
    printf("done\n");
}
