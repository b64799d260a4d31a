// expect: race
#include <cstdio>
__global__ void fill(int* x) { x[threadIdx.x] = 5; } // here
int main() {
    int *x, host[32];
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaMalloc(&x, sizeof host); // allocated
    fill<<<1, 32, 0, stream>>>(x); // here
    cudaMemcpy(host, x, sizeof host, cudaMemcpyDeviceToHost); // here
    printf("%d\n", host[31]);
}
