// expect: clean
// flags: -lcublas
#include <cstdio>
#include <cublas_v2.h>
#define CHECK(call) printf("%s: %s\n", #call, cublasGetStatusName(call))
int main() {
    cublasHandle_t handle;
    CHECK(cublasCreate(&handle));
    const auto N = CUBLAS_OP_N;
    float host[4] = {}, one = 1, *x;
    cudaMalloc(&x, 48 * sizeof(float));
    cudaMemset(x, 0, 48 * sizeof(float));
    CHECK(cublasSgemm(handle, N, N, -1, 4, 4, &one, x, 4, x + 16, 4, &one, x + 32, 4));
    CHECK(cublasSgemm(handle, N, N, 4, 4, 4, &one, x, 3, x + 16, 4, &one, x + 32, 4));
    CHECK(cublasSgemm(handle, N, N, 0, 4, 4, &one, x, 4, x + 16, 4, &one, x + 32, 4));
    CHECK(cublasSgemv(handle, N, 4, 4, &one, x, 4, x + 16, 0, &one, x + 32, 1));
    CHECK(cublasSaxpy(handle, -1, &one, x, 1, x + 16, 1));
    CHECK(cublasSscal(nullptr, 4, &one, x, 1));
    CHECK(cublasSetVector(4, sizeof(float), host, 0, x, 1));
    CHECK(cublasSetMatrix(-1, 2, sizeof(float), host, 2, x, 2));
    cudaDeviceSynchronize();
    CHECK(cublasDestroy(handle));
    cudaFree(x);
}
