// expect: clean
// flags: -lcublas
#include <cstdio>
#include <cublas_v2.h>
int main() {
    cublasHandle_t handle;
    cublasCreate(&handle);
    float host[12], back[6], *x;
    for (int i = 0; i < 12; i++) host[i] = i + 1;
    cudaMalloc(&x, 10 * sizeof(float));
    cublasSetMatrix(3, 2, sizeof(float), host, 4, x, 3);
    cublasSetVector(3, sizeof(float), host, 5, x + 6, 1);
    cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
    cublasSdot(handle, 3, x, 1, x + 6, 1, x + 9);
    cublasSscal(handle, 6, x + 9, x, 1);
    cublasGetMatrix(3, 2, sizeof(float), x, 3, back, 3);
    for (float value : back) printf("%g\n", value);
    cublasGetVector(2, sizeof(float), x + 7, 2, back, 1);
    printf("%g %g\n", back[0], back[1]);
    cublasDestroy(handle);
    cudaFree(x);
}
