// The part of cuBLAS that programs have on warpbook's simulator. The names and numbers are NVIDIA's.
#pragma once
// NVIDIA's samples look for this.
#define CUBLAS_API_H_

#include <cuComplex.h>
#include <cuda_runtime_api.h>
#include <library_types.h>

#ifdef __cplusplus
#include <cuda_bf16.h>
#include <cuda_fp16.h>
extern "C" {
#endif

typedef struct cublasContext* cublasHandle_t;

typedef enum {
    CUBLAS_STATUS_SUCCESS = 0,
    CUBLAS_STATUS_NOT_INITIALIZED = 1,
    CUBLAS_STATUS_ALLOC_FAILED = 3,
    CUBLAS_STATUS_INVALID_VALUE = 7,
    CUBLAS_STATUS_ARCH_MISMATCH = 8,
    CUBLAS_STATUS_MAPPING_ERROR = 11,
    CUBLAS_STATUS_EXECUTION_FAILED = 13,
    CUBLAS_STATUS_INTERNAL_ERROR = 14,
    CUBLAS_STATUS_NOT_SUPPORTED = 15,
    CUBLAS_STATUS_LICENSE_ERROR = 16
} cublasStatus_t;

typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C } cublasOperation_t;
typedef enum { CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER, CUBLAS_FILL_MODE_FULL } cublasFillMode_t;
typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_DEFAULT_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_PEDANTIC_MATH, CUBLAS_TF32_TENSOR_OP_MATH } cublasMath_t;
typedef enum { CUBLAS_GEMM_DEFAULT = -1, CUBLAS_GEMM_DFALT = -1, CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99 } cublasGemmAlgo_t;

typedef enum {
    CUBLAS_COMPUTE_16F = 64,
    CUBLAS_COMPUTE_32F = 68,
    CUBLAS_COMPUTE_32F_PEDANTIC = 69,
    CUBLAS_COMPUTE_64F = 70,
    CUBLAS_COMPUTE_64F_PEDANTIC = 71,
    CUBLAS_COMPUTE_32F_FAST_16F = 74,
    CUBLAS_COMPUTE_32F_FAST_16BF = 75,
    CUBLAS_COMPUTE_32F_FAST_TF32 = 77
} cublasComputeType_t;

cublasStatus_t cublasCreate(cublasHandle_t* handle);
cublasStatus_t cublasDestroy(cublasHandle_t handle);
cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream);
cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* stream);
cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode);
cublasStatus_t cublasGetPointerMode(cublasHandle_t handle, cublasPointerMode_t* mode);
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode);
const char* cublasGetStatusName(cublasStatus_t status);
const char* cublasGetStatusString(cublasStatus_t status);

// A `Set` copies to the device, and a `Get` from it.
#define WARPBOOK_CUBLAS_COPIES(WAY) \
    cublasStatus_t cublas##WAY##Vector(int n, int size, const void* x, int incx, void* y, int incy); \
    cublasStatus_t cublas##WAY##VectorAsync(int n, int size, const void* x, int incx, void* y, int incy, cudaStream_t); \
    cublasStatus_t cublas##WAY##Matrix(int rows, int columns, int size, const void* A, int lda, void* B, int ldb); \
    cublasStatus_t cublas##WAY##MatrixAsync(int rows, int columns, int size, const void* A, int lda, void* B, int ldb, \
                                            cudaStream_t);
WARPBOOK_CUBLAS_COPIES(Set)
WARPBOOK_CUBLAS_COPIES(Get)

// F(name, method, parameters, arguments) for each routine. `S` and `s` are the letter of the precision `T`.
#define WARPBOOK_CUBLAS_ROUTINES(F, S, s, T) \
    F(S##axpy, axpy, (cublasHandle_t h, int n, const T* alpha, const T* x, int incx, T* y, int incy), \
      (n, alpha, x, incx, y, incy)) \
    F(S##scal, scal, (cublasHandle_t h, int n, const T* alpha, T* x, int incx), (n, alpha, x, incx)) \
    F(S##copy, copy, (cublasHandle_t h, int n, const T* x, int incx, T* y, int incy), (n, x, incx, y, incy)) \
    F(S##swap, swap, (cublasHandle_t h, int n, T* x, int incx, T* y, int incy), (n, x, incx, y, incy)) \
    F(S##dot, dot, (cublasHandle_t h, int n, const T* x, int incx, const T* y, int incy, T* result), \
      (n, x, incx, y, incy, result)) \
    F(S##nrm2, nrm2, (cublasHandle_t h, int n, const T* x, int incx, T* result), (n, x, incx, result)) \
    F(S##asum, asum, (cublasHandle_t h, int n, const T* x, int incx, T* result), (n, x, incx, result)) \
    F(I##s##amax, iamax, (cublasHandle_t h, int n, const T* x, int incx, int* result), (n, x, incx, result)) \
    F(I##s##amin, iamin, (cublasHandle_t h, int n, const T* x, int incx, int* result), (n, x, incx, result)) \
    F(S##rot, rot, (cublasHandle_t h, int n, T* x, int incx, T* y, int incy, const T* cosine, const T* sine), \
      (n, x, incx, y, incy, cosine, sine)) \
    F(S##gemv, gemv, \
      (cublasHandle_t h, cublasOperation_t op, int m, int n, const T* alpha, const T* A, int lda, const T* x, int incx, \
       const T* beta, T* y, int incy), \
      (op, m, n, alpha, A, lda, x, incx, beta, y, incy)) \
    F(S##symv, symv, \
      (cublasHandle_t h, cublasFillMode_t half, int n, const T* alpha, const T* A, int lda, const T* x, int incx, \
       const T* beta, T* y, int incy), \
      (half, n, alpha, A, lda, x, incx, beta, y, incy)) \
    F(S##ger, ger, \
      (cublasHandle_t h, int m, int n, const T* alpha, const T* x, int incx, const T* y, int incy, T* A, int lda), \
      (m, n, alpha, x, incx, y, incy, A, lda)) \
    F(S##trmv, trmv, \
      (cublasHandle_t h, cublasFillMode_t half, cublasOperation_t op, cublasDiagType_t diagonal, int n, const T* A, \
       int lda, T* x, int incx), \
      (half, op, diagonal, n, A, lda, x, incx)) \
    F(S##trsv, trsv, \
      (cublasHandle_t h, cublasFillMode_t half, cublasOperation_t op, cublasDiagType_t diagonal, int n, const T* A, \
       int lda, T* x, int incx), \
      (half, op, diagonal, n, A, lda, x, incx)) \
    F(S##gemm, gemm, \
      (cublasHandle_t h, cublasOperation_t opa, cublasOperation_t opb, int m, int n, int k, const T* alpha, const T* A, \
       int lda, const T* B, int ldb, const T* beta, T* C, int ldc), \
      (opa, opb, m, n, k, alpha, A, lda, B, ldb, beta, C, ldc)) \
    F(S##gemmBatched, gemm_batched, \
      (cublasHandle_t h, cublasOperation_t opa, cublasOperation_t opb, int m, int n, int k, const T* alpha, \
       const T* const A[], int lda, const T* const B[], int ldb, const T* beta, T* const C[], int ldc, int count), \
      (opa, opb, m, n, k, alpha, A, lda, B, ldb, beta, C, ldc, count)) \
    F(S##gemmStridedBatched, gemm_strided, \
      (cublasHandle_t h, cublasOperation_t opa, cublasOperation_t opb, int m, int n, int k, const T* alpha, const T* A, \
       int lda, long long stride_a, const T* B, int ldb, long long stride_b, const T* beta, T* C, int ldc, \
       long long stride_c, int count), \
      (opa, opb, m, n, k, alpha, A, lda, stride_a, B, ldb, stride_b, beta, C, ldc, stride_c, count)) \
    F(S##geam, geam, \
      (cublasHandle_t h, cublasOperation_t opa, cublasOperation_t opb, int m, int n, const T* alpha, const T* A, int lda, \
       const T* beta, const T* B, int ldb, T* C, int ldc), \
      (opa, opb, m, n, alpha, A, lda, beta, B, ldb, C, ldc)) \
    F(S##symm, symm, \
      (cublasHandle_t h, cublasSideMode_t side, cublasFillMode_t half, int m, int n, const T* alpha, const T* A, int lda, \
       const T* B, int ldb, const T* beta, T* C, int ldc), \
      (side, half, m, n, alpha, A, lda, B, ldb, beta, C, ldc)) \
    F(S##syrk, syrk, \
      (cublasHandle_t h, cublasFillMode_t half, cublasOperation_t op, int n, int k, const T* alpha, const T* A, int lda, \
       const T* beta, T* C, int ldc), \
      (half, op, n, k, alpha, A, lda, beta, C, ldc)) \
    F(S##trsm, trsm, \
      (cublasHandle_t h, cublasSideMode_t side, cublasFillMode_t half, cublasOperation_t op, cublasDiagType_t diagonal, \
       int m, int n, const T* alpha, const T* A, int lda, T* B, int ldb), \
      (side, half, op, diagonal, m, n, alpha, A, lda, B, ldb))

#define WARPBOOK_CUBLAS_DECLARE(NAME, METHOD, PARAMETERS, ARGUMENTS) cublasStatus_t cublas##NAME PARAMETERS;
WARPBOOK_CUBLAS_ROUTINES(WARPBOOK_CUBLAS_DECLARE, S, s, float)
WARPBOOK_CUBLAS_ROUTINES(WARPBOOK_CUBLAS_DECLARE, D, d, double)

// All three matrices must be floats, or all doubles.
cublasStatus_t cublasGemmEx(cublasHandle_t h, cublasOperation_t opa, cublasOperation_t opb, int m, int n, int k,
                            const void* alpha, const void* A, cudaDataType type_a, int lda, const void* B,
                            cudaDataType type_b, int ldb, const void* beta, void* C, cudaDataType type_c, int ldc,
                            cublasComputeType_t precision, cublasGemmAlgo_t algorithm);

#ifdef __cplusplus
}
#endif
