// expect: clean
// args: 3 label
// stdin: 4 8 15 16 23 42
// exit: 7
#include <cstdio>
#include <cstdlib>
__global__ void scale(int* x, int factor) { x[threadIdx.x] *= factor; }
int main(int argc, char** argv) {
    if (argc != 3) return 9;
    int *x, n = 0;
    cudaMallocManaged(&x, 32 * sizeof(int));
    while (n < 32 && scanf("%d", x + n) == 1) n++;
    scale<<<1, n>>>(x, atoi(argv[1]));
    cudaDeviceSynchronize();
    for (int i = 0; i < n; i++) printf("%s %d\n", argv[2], x[i]);
    cudaFree(x);
    return 7;
}
