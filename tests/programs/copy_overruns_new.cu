// expect: bad-copy
#include <cstdio>
int main() {
    float *host = new float[50](), *device;
    cudaMalloc(&device, 100 * sizeof(float));
    cudaMemcpy(device, host, 100 * sizeof(float), cudaMemcpyHostToDevice); // here
    printf("done\n");
}
