// expect: clean
#include <cstdio>
__global__ void produce(int* x) { x[threadIdx.x] = threadIdx.x; }
__global__ void consume(const int* x, int* y) { y[threadIdx.x] = x[31 - threadIdx.x] + 1; }
int main() {
    int *x, *y;
    cudaMalloc(&x, 128);
    cudaMallocManaged(&y, 128);
    cudaStream_t a, b;
    cudaStreamCreateWithFlags(&a, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&b, cudaStreamNonBlocking);
    cudaEvent_t ready;
    cudaEventCreateWithFlags(&ready, cudaEventDisableTiming);
    produce<<<1, 32, 0, a>>>(x);
    cudaEventRecord(ready, a);
    cudaStreamWaitEvent(b, ready);
    consume<<<1, 32, 0, b>>>(x, y);
    cudaStreamSynchronize(b);
    printf("%d %d\n", y[0], y[31]);
    cudaEventDestroy(ready);
    cudaStreamDestroy(a);
    cudaStreamDestroy(b);
    cudaFree(x);
    cudaFree(y);
}
