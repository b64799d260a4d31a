// expect: clean
#include <cstdio>
__global__ void fill(int* x, int step) { x[threadIdx.x] = step * threadIdx.x; }
int main() {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    int host[3][20];
    for (int round = 0; round < 3; round++) {
        int* x;
        cudaMallocAsync(&x, sizeof host[0], stream);
        fill<<<1, 20, 0, stream>>>(x, round + 1);
        cudaMemcpyAsync(host[round], x, sizeof host[0], cudaMemcpyDeviceToHost, stream);
        cudaFreeAsync(x, stream);
    }
    cudaStreamSynchronize(stream);
    printf("%d %d %d\n", host[0][19], host[1][19], host[2][19]);
    cudaStreamDestroy(stream);
}
