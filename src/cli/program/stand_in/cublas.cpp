// cuBLAS's entry points: handles, statuses and copies, and a call of each of routines.h's routines.

#include "routines.h"

using namespace warpbook;

namespace {

template <typename T, typename Work>
cublasStatus_t run(const char* name, cublasHandle_t handle, Work work) {
    if (!handle) return CUBLAS_STATUS_NOT_INITIALIZED;
    try {
        work(Routine<T>(name, *handle));
        return CUBLAS_STATUS_SUCCESS;
    } catch (cublasStatus_t status) {
        return status;
    }
}

cublasStatus_t copy_matrix(const char* name, cudaMemcpyKind kind, int rows, int columns, int size, const void* from,
                           int from_leading, void* to, int to_leading, bool is_async, cudaStream_t stream) {
    if (rows < 0 || columns < 0 || size <= 0 || from_leading <= 0 || to_leading <= 0)
        return CUBLAS_STATUS_INVALID_VALUE;
    const Answer answer = ask(name, "Copy",
                              {{"to", to},
                               {"to_pitch", size_t(to_leading) * size},
                               {"from", from},
                               {"from_pitch", size_t(from_leading) * size},
                               {"width", size_t(rows) * size},
                               {"height", columns},
                               {"kind", kind},
                               {"is_async", is_async},
                               {"stream", stream}});
    return answer.error == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_MAPPING_ERROR;
}

struct Status {
    cublasStatus_t status;
    const char* name;
    const char* words;
};

Status describe(cublasStatus_t status) {
#define STATUS(NAME, WORDS) \
    { \
        CUBLAS_STATUS_##NAME, "CUBLAS_STATUS_" #NAME, WORDS \
    }
    // Those that the simulator's cuBLAS can return.
    static const Status ALL[] = {
        STATUS(SUCCESS, "success"),
        STATUS(NOT_INITIALIZED, "the library was not initialized"),
        STATUS(INVALID_VALUE, "an unsupported value or parameter was passed to the function"),
        STATUS(MAPPING_ERROR, "an access to GPU memory space failed"),
        STATUS(EXECUTION_FAILED, "the function failed to launch on the GPU"),
    };
    if (status != CUBLAS_STATUS_SUCCESS) ask("cublasGetStatusName", "LookAtError", {});
    for (const Status& known : ALL)
        if (known.status == status) return known;
    return {status, "unrecognized status", "unrecognized status"};
}

template <typename Work>
cublasStatus_t with(cublasHandle_t handle, Work work) {
    return handle ? (work(), CUBLAS_STATUS_SUCCESS) : CUBLAS_STATUS_NOT_INITIALIZED;
}

}  // namespace

cublasStatus_t cublasCreate(cublasHandle_t* handle) { return *handle = new cublasContext, CUBLAS_STATUS_SUCCESS; }

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
    // The real one frees device memory, and so waits for the device.
    return with(handle, [&] { cudaDeviceSynchronize(), delete handle; });
}

cublasStatus_t cublasSetStream(cublasHandle_t h, cudaStream_t stream) {
    return with(h, [&] { h->stream = stream; });
}
cublasStatus_t cublasGetStream(cublasHandle_t h, cudaStream_t* out) {
    return with(h, [&] { *out = h->stream; });
}
cublasStatus_t cublasSetPointerMode(cublasHandle_t h, cublasPointerMode_t mode) {
    return with(h, [&] { h->pointer_mode = mode; });
}
cublasStatus_t cublasGetPointerMode(cublasHandle_t h, cublasPointerMode_t* out) {
    return with(h, [&] { *out = h->pointer_mode; });
}
// A mode only permits less precision, so full precision is right for each.
cublasStatus_t cublasSetMathMode(cublasHandle_t h, cublasMath_t) {
    return with(h, [] {});
}
const char* cublasGetStatusName(cublasStatus_t status) { return describe(status).name; }
const char* cublasGetStatusString(cublasStatus_t status) { return describe(status).words; }

// A vector is a matrix of one row, whose leading dimension is its step.
#define COPIES(WAY, KIND) \
    cublasStatus_t cublas##WAY##Vector(int n, int size, const void* x, int incx, void* y, int incy) { \
        return copy_matrix(__func__, KIND, 1, n, size, x, incx, y, incy, false, nullptr); \
    } \
    cublasStatus_t cublas##WAY##VectorAsync(int n, int size, const void* x, int incx, void* y, int incy, \
                                            cudaStream_t s) { \
        return copy_matrix(__func__, KIND, 1, n, size, x, incx, y, incy, true, s); \
    } \
    cublasStatus_t cublas##WAY##Matrix(int m, int n, int size, const void* A, int lda, void* B, int ldb) { \
        return copy_matrix(__func__, KIND, m, n, size, A, lda, B, ldb, false, nullptr); \
    } \
    cublasStatus_t cublas##WAY##MatrixAsync(int m, int n, int size, const void* A, int lda, void* B, int ldb, \
                                            cudaStream_t s) { \
        return copy_matrix(__func__, KIND, m, n, size, A, lda, B, ldb, true, s); \
    }
COPIES(Set, cudaMemcpyHostToDevice)
COPIES(Get, cudaMemcpyDeviceToHost)

#define DEFINE(T, NAME, METHOD, PARAMETERS, ARGUMENTS) \
    cublasStatus_t cublas##NAME PARAMETERS { \
        return run<T>(__func__, h, [&](Routine<T> routine) { routine.METHOD ARGUMENTS; }); \
    }
#define DEFINE_FOR_FLOATS(...) DEFINE(float, __VA_ARGS__)
#define DEFINE_FOR_DOUBLES(...) DEFINE(double, __VA_ARGS__)
WARPBOOK_CUBLAS_ROUTINES(DEFINE_FOR_FLOATS, S, s, float)
WARPBOOK_CUBLAS_ROUTINES(DEFINE_FOR_DOUBLES, D, d, double)

cublasStatus_t cublasGemmEx(cublasHandle_t h, cublasOperation_t opa, cublasOperation_t opb, int m, int n, int k,
                            const void* alpha, const void* A, cudaDataType type_a, int lda, const void* B,
                            cudaDataType type_b, int ldb, const void* beta, void* C, cudaDataType type_c, int ldc,
                            cublasComputeType_t, cublasGemmAlgo_t) {
    const bool is_supported = type_a == type_b && type_b == type_c && (type_a == CUDA_R_32F || type_a == CUDA_R_64F);
    if (!is_supported) warpbook_refuse("cublasGemmEx on matrices that are not all floats or all doubles");
    const auto gemm = [&](auto zero) {
        using T = decltype(zero);
        return run<T>("cublasGemmEx", h, [&](Routine<T> routine) {
            routine.gemm(opa, opb, m, n, k, (const T*)alpha, (const T*)A, lda, (const T*)B, ldb, (const T*)beta, (T*)C,
                         ldc);
        });
    };
    return type_a == CUDA_R_32F ? gemm(0.0f) : gemm(0.0);
}
