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
    float two = 2, c = 0.5, s = 0.25, result;
    int index;
    cublasSaxpy(handle, 6, &two, a, 1, b, 2); show("axpy", b, 12);
    cublasSscal(handle, 4, &two, a, 3); show("scal", a, 12);
    cublasScopy(handle, 5, a, 1, out, -1); show("copy", out, 6);
    cublasSswap(handle, 3, a, 2, b, 1); show("swap a", a, 6); show("swap b", b, 6);
    cublasSrot(handle, 4, a, 1, b, 1, &c, &s); show("rot a", a, 5); show("rot b", b, 5);
    cublasSdot(handle, 7, a, 1, b, 1, &result); printf("dot %.3f\n", result);
    cublasSnrm2(handle, 7, a, 2, &result); printf("nrm2 %.2f\n", result);
    cublasSasum(handle, 7, b, 1, &result); printf("asum %.3f\n", result);
    cublasIsamax(handle, 12, a, 1, &index); printf("iamax %d\n", index);
    cublasIsamin(handle, 12, a, 1, &index); printf("iamin %d\n", index);
    cublasDestroy(handle);
    cudaFree(a);
}
