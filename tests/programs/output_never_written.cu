// expect: uninitialised
#include <cstdio>
__global__ void fill(int* x) { x[threadIdx.x] = threadIdx.x; }
int main() {
    int host[32], *in, *out;
    cudaMalloc(&in, sizeof host);
    cudaMalloc(&out, sizeof host); // allocated
    fill<<<1, 32>>>(in);
    cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost); // here
    printf("%d\n", host[31]);
}
