// expect: clean
#include <cstdio>
__global__ void twice(int* x) { x[threadIdx.x] *= 2; }
int main() {
    int* x;
    const size_t bytes = 100 * sizeof(int);
    cudaMallocManaged(&x, bytes);
    for (int i = 0; i < 100; i++) x[i] = i + 1;
    cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0}, cpu = {cudaMemLocationTypeHost, 0};
    cudaMemAdvise(x, bytes, cudaMemAdviseSetPreferredLocation, gpu);
    cudaMemPrefetchAsync(x, bytes, gpu, 0);
    twice<<<1, 100>>>(x);
    cudaMemPrefetchAsync(x, bytes, cpu, 0);
    cudaDeviceSynchronize();
    printf("%d %d\n", x[0], x[99]);
    cudaFree(x);
}
