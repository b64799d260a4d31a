// expect: clean
#include <cstdio>
__global__ void twice(int* x) { x[threadIdx.x] *= 2; }
void share(int* x) {
    for (int i = 0; i < 100; i++) x[i] = i;
    twice<<<1, 50>>>(x);
    for (int i = 50; i < 100; i++) x[i] *= 3;
    cudaDeviceSynchronize();
    printf("%d %d %d %d\n", x[1], x[49], x[50], x[99]);
}
int main() {
    int *pinned, *managed;
    cudaMallocHost(&pinned, 100 * sizeof(int));
    cudaMallocManaged(&managed, 100 * sizeof(int));
    share(pinned);
    share(managed);
    cudaFreeHost(pinned);
    cudaFree(managed);
}
