// expect: clean
// One stream writes the even elements and the other the odd ones. Both add to one total with atomics.
#include <cstdio>
__global__ void fill(int* x, int parity, int* total) {
    int i = 2 * threadIdx.x + parity;
    x[i] = parity ? -i : 2 * i;
    atomicAdd(total, x[i]);
}
int main() {
    int *x, host[65];
    cudaMalloc(&x, sizeof host);
    cudaMemset(x, 0, sizeof host);
    cudaStream_t streams[2];
    for (auto& stream : streams) cudaStreamCreate(&stream);
    for (int s = 0; s < 2; s++) fill<<<1, 32, 0, streams[s]>>>(x, s, x + 64);
    cudaMemcpy(host, x, sizeof host, cudaMemcpyDeviceToHost);
    printf("%d %d, total %d\n", host[62], host[63], host[64]);
    for (auto stream : streams) cudaStreamDestroy(stream);
    cudaFree(x);
}
