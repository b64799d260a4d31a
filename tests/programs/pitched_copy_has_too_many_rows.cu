// expect: bad-copy
#include <cstdio>
int main() {
    int host[8][5] = {}, *device;
    size_t pitch;
    cudaMallocPitch(&device, &pitch, 5 * sizeof(int), 5); // allocated
    cudaMemcpy2D(device, pitch, host, sizeof host[0], sizeof host[0], 8, cudaMemcpyHostToDevice); // here
    printf("done\n");
}
