// expect: clean
// flags: -lcublas
#include <cstdio>
#include <cublas_v2.h>
void show(const char* name, const float* x, int n) {
    cudaDeviceSynchronize();
    printf("%s", name);
    for (int i = 0; i < n; i++) printf(" %.3f", x[i] == 0 ? 0.0 : x[i]); // the sign of a zero may differ
    printf("\n");
}
int main() {
    cublasHandle_t handle;
    cublasCreate(&handle);
    float* a;
    cudaMallocManaged(&a, 72 * sizeof(float));
    float *b = a + 24, *out = a + 48;
    for (int i = 0; i < 72; i++) a[i] = i * 7 % 31 - 8;
    float alpha = 2, beta = -1;
    const auto N = CUBLAS_OP_N, T = CUBLAS_OP_T;
    const auto upper = CUBLAS_FILL_MODE_UPPER, lower = CUBLAS_FILL_MODE_LOWER;
    for (int i = 0; i < 4; i++) {
        cublasSgemm(handle, i & 1 ? T : N, i & 2 ? T : N, 3, 2, 4, &alpha, a, 5, b, 4, &beta, out, 4);
        show("gemm", out, 8);
    }
    cublasSgeam(handle, T, N, 3, 2, &alpha, a, 4, &beta, b, 3, out, 3); show("geam", out, 8);
    cublasSsyrk(handle, lower, N, 3, 2, &alpha, a, 4, &beta, out, 3); show("syrk", out, 9);
    cublasSsymm(handle, CUBLAS_SIDE_RIGHT, upper, 3, 2, &alpha, a, 4, b, 3, &beta, out, 3); show("symm", out, 6);
    cublasStrsm(handle, CUBLAS_SIDE_LEFT, lower, N, CUBLAS_DIAG_UNIT, 3, 2, &alpha, a, 4, b, 3); show("trsm", b, 6);
    cublasStrsm(handle, CUBLAS_SIDE_RIGHT, upper, T, CUBLAS_DIAG_NON_UNIT, 3, 2, &alpha, a, 4, out, 3); show("trsm T", out, 6);
    cublasDestroy(handle);
    cudaFree(a);
}
