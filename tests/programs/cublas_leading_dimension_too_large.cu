// expect: out-of-bounds
// flags: -lcublas
#include <cublas_v2.h>
int main() {
    cublasHandle_t handle;
    cublasCreate(&handle);
    float one = 1, zero = 0, *a, *b, *c;
    cudaMalloc(&a, 2 * 8 * sizeof(float)); // allocated
    cudaMalloc(&b, 8 * 3 * sizeof(float));
    cudaMalloc(&c, 2 * 3 * sizeof(float));
    cudaMemset(a, 0, 2 * 8 * sizeof(float));
    cudaMemset(b, 0, 8 * 3 * sizeof(float));
    cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 2, 3, 8, &one, a, 8, b, 8, &zero, c, 2); // here
    cudaDeviceSynchronize();
}
