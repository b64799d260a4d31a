// expect: clean
// flags: -lcublas
#include <cstdio>
#include <cublas_v2.h>
void show(const char* name, const double* x, int n) {
    cudaDeviceSynchronize();
    printf("%s", name);
    for (int i = 0; i < n; i++) printf(" %.3f", x[i] == 0 ? 0.0 : x[i]); // the sign of a zero may differ
    printf("\n");
}
int main() {
    cublasHandle_t handle;
    cublasCreate(&handle);
    double* a;
    cudaMallocManaged(&a, 72 * sizeof(double));
    double *b = a + 24, *out = a + 48;
    for (int i = 0; i < 72; i++) a[i] = i * 7 % 31 - 8;
    double alpha = 2, beta = -1, **lists;
    const auto N = CUBLAS_OP_N, T = CUBLAS_OP_T;
    cublasDgemmStridedBatched(handle, N, T, 2, 2, 3, &alpha, a, 2, 6, b, 2, 0, &beta, out, 2, 5, 2); show("strided", out, 10);
    double* pointers[6] = {a + 6, a, b, b + 7, out + 4, out};
    cudaMalloc(&lists, sizeof pointers);
    cudaMemcpy(lists, pointers, sizeof pointers, cudaMemcpyHostToDevice);
    cublasDgemmBatched(handle, N, N, 2, 2, 3, &alpha, lists, 2, lists + 2, 3, &beta, lists + 4, 2, 2); show("batched", out, 8);
    cublasGemmEx(handle, T, N, 3, 2, 4, &alpha, a, CUDA_R_64F, 4, b, CUDA_R_64F, 4, &beta, out, CUDA_R_64F, 3,
                 CUBLAS_COMPUTE_64F, CUBLAS_GEMM_DEFAULT);
    show("GemmEx", out, 6);
    cudaFree(lists);
    cublasDestroy(handle);
    cudaFree(a);
}
