// expect: clean
#include <cstdio>
__global__ void twice(int* x) { *x *= 2; }
void add_one(void* x) { printf("function sees %d\n", (*(int*)x)++); }
void report(cudaStream_t, cudaError_t status, void* x) { printf("callback sees %d, status %d\n", *(int*)x, status); }
int main() {
    int* x;
    cudaMallocHost(&x, sizeof(int));
    *x = 5;
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    twice<<<1, 1, 0, stream>>>(x);
    cudaLaunchHostFunc(stream, add_one, x);
    twice<<<1, 1, 0, stream>>>(x);
    cudaStreamAddCallback(stream, report, x, 0);
    cudaStreamSynchronize(stream);
    printf("main sees %d\n", *x);
    cudaStreamDestroy(stream);
    cudaFreeHost(x);
}
