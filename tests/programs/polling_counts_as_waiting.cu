// expect: clean
#include <cstdio>
__global__ void set(int* x, int value) { *x = value; }
int main() {
    int* x;
    cudaMallocManaged(&x, sizeof(int));
    cudaStream_t stream;
    cudaEvent_t done;
    cudaStreamCreate(&stream);
    cudaEventCreate(&done);
    set<<<1, 1, 0, stream>>>(x, 7);
    cudaEventRecord(done, stream);
    while (cudaEventQuery(done) == cudaErrorNotReady) {}
    printf("%d\n", *x);
    set<<<1, 1, 0, stream>>>(x, 8);
    while (cudaStreamQuery(stream) == cudaErrorNotReady) {}
    printf("%d\n", *x);
    cudaEventDestroy(done);
    cudaStreamDestroy(stream);
    cudaFree(x);
}
