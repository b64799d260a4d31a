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
    a[10] = 2; // powers of two on the diagonal keep the solves exact
    float alpha = 2, beta = -1;
    const auto upper = CUBLAS_FILL_MODE_UPPER, lower = CUBLAS_FILL_MODE_LOWER;
    cublasSgemv(handle, CUBLAS_OP_N, 3, 2, &alpha, a, 4, b, 1, &beta, out, 1); show("gemv", out, 4);
    cublasSgemv(handle, CUBLAS_OP_T, 3, 2, &alpha, a, 4, b, 2, &beta, out, 2); show("gemv T", out, 4);
    cublasSger(handle, 3, 2, &alpha, a, 1, b, 1, out, 4); show("ger", out, 8);
    cublasSsymv(handle, upper, 3, &alpha, a, 4, b, 1, &beta, out, 1); show("symv", out, 4);
    cublasStrmv(handle, lower, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, 3, a, 4, b, 1); show("trmv", b, 4);
    cublasStrsv(handle, lower, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, 3, a, 4, b, 1); show("trsv", b, 4);
    cublasStrsv(handle, upper, CUBLAS_OP_T, CUBLAS_DIAG_UNIT, 3, a, 4, b + 4, 1); show("trsv T", b + 4, 4);
    cublasDestroy(handle);
    cudaFree(a);
}
