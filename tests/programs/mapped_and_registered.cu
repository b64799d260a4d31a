// expect: clean
#include <cstdio>
#include <cstdlib>
__global__ void square(const int* x, int* y) { y[threadIdx.x] = x[threadIdx.x] * x[threadIdx.x]; }
int main() {
    int *mapped, *plain = (int*)aligned_alloc(4096, 4096), *x, *y;
    cudaHostAlloc(&mapped, 20 * sizeof(int), cudaHostAllocMapped);
    cudaHostRegister(plain, 4096, cudaHostRegisterMapped);
    for (int i = 0; i < 20; i++) mapped[i] = i + 1;
    cudaHostGetDevicePointer(&x, mapped, 0);
    cudaHostGetDevicePointer(&y, plain, 0);
    square<<<1, 20>>>(x, y);
    cudaDeviceSynchronize();
    cudaHostUnregister(plain);
    printf("%d %d %d\n", plain[0], plain[6], plain[19]);
    cudaFreeHost(mapped);
    free(plain);
}
