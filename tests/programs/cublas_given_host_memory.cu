// expect: wrong-memory
// flags: -lcublas
#include <cstdio>
#include <cublas_v2.h>
int main() {
    cublasHandle_t handle;
    cublasCreate(&handle);
    float host[4] = {1, 2, 3, 4}, two = 2;
    cublasSscal(handle, 4, &two, host, 1); // here
    cudaDeviceSynchronize();
    printf("%g\n", host[3]);
}
