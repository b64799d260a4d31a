// cuBLAS's routines, on the CPU.
//
// Each fetches its operands from the simulated device, computes, and puts the result back. `warpbook`
// checks those moves as it checks a kernel's accesses: for bounds, unset values, and races between streams.
#pragma once

#include "link.h"
#include "matrix.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>

struct cublasContext {
    cudaStream_t stream = nullptr;
    cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
};

namespace warpbook {

// One call. It throws a status that is not a success.
template <typename T>
class Routine {
    using M = Matrix<T>;
    using Op = cublasOperation_t;
    using Half = cublasFillMode_t;

    const char* name;
    const cublasContext& handle;

    // In the order of protocol.rs's `Transfer`. Of a triangle, the other half may hold nothing.
    enum Transfer { FETCH, FETCH_TRIANGLE, PUT };

    void require(bool condition, const char* rule) {
        if (condition) return;
        ask(name, "Refuse", {{"rule", rule}, {"rule_bytes", strlen(rule)}});
        throw CUBLAS_STATUS_INVALID_VALUE;
    }

    template <typename E>
    void move(Transfer way, char letter, const void* device, int leading, Matrix<E>& matrix) {
        const Answer answer = ask(name, "Operand",
                                  {{"transfer", way},
                                   {"letter", letter},
                                   {"address", device},
                                   {"host", matrix.values.data()},
                                   {"pitch", leading * sizeof(E)},
                                   {"width", matrix.rows * sizeof(E)},
                                   {"height", matrix.columns},
                                   {"stream", handle.stream}});
        if (answer.error != cudaSuccess) throw CUBLAS_STATUS_EXECUTION_FAILED;
    }

    void require_shape(int rows, int columns, int leading) {
        require(rows >= 0 && columns >= 0, "a size must not be negative");
        require(leading >= std::max(1, rows),
                "a leading dimension must be at least the number of rows that are stored");
    }

    template <typename E>
    Matrix<E> fetch(char letter, const E* device, int rows, int columns, int leading, Transfer way = FETCH) {
        require_shape(rows, columns, leading);
        Matrix<E> matrix(rows, columns);
        move(way, letter, device, leading, matrix);
        return matrix;
    }

    // `rows` and `columns` are those of the result. A matrix whose factor is 0 is not read.
    M fetch_as(Op op, char letter, const T* device, int rows, int columns, int leading, T factor = 1) {
        if (op != CUBLAS_OP_N)
            return fetch_as(CUBLAS_OP_N, letter, device, columns, rows, leading, factor).transposed();
        require_shape(rows, columns, leading);
        return factor == 0 ? M(rows, columns) : fetch(letter, device, rows, columns, leading);
    }

    void put(char letter, T* device, int leading, M matrix) { move(PUT, letter, device, leading, matrix); }

    // As one column. A negative step goes backwards.
    template <typename E>
    Matrix<E> fetch_vector(char letter, const E* device, int n, int step) {
        n = std::max(n, 0);
        Matrix<E> row = fetch(letter, device, 1, step == 0 ? std::min(n, 1) : n, std::max(1, std::abs(step)));
        return Matrix<E>::of(n, 1, [&](int i, int) { return row.values[step > 0 ? i : step < 0 ? n - 1 - i : 0]; });
    }

    void put_vector(char letter, T* device, int step, M column) {
        if (step < 0) std::reverse(column.values.begin(), column.values.end());
        put(letter, device, std::max(1, std::abs(step)), column.transposed());
    }

    T scalar(const T* pointer) {
        return handle.pointer_mode == CUBLAS_POINTER_MODE_HOST ? *pointer : fetch('s', pointer, 1, 1, 1).values[0];
    }

    template <typename E>
    void give_result(E* pointer, E value) {
        if (handle.pointer_mode == CUBLAS_POINTER_MODE_DEVICE) {
            auto one = Matrix<E>::of(1, 1, [&](int, int) { return value; });
            return move(PUT, 'r', pointer, 1, one);
        }
        if (cudaStreamSynchronize(handle.stream) != cudaSuccess) throw CUBLAS_STATUS_EXECUTION_FAILED;
        *pointer = value;
    }

    // The sum of `term` over a vector. With a step that is not positive there is none.
    template <typename Term>
    double sum_of(int n, const T* x, int incx, Term term) {
        double sum = 0;
        for (T value : fetch_vector('x', x, incx > 0 ? n : 0, incx).values) sum += term(double(value));
        return sum;
    }

    // Counts from 1.
    template <typename Compare>
    int first_by_size(int n, const T* x, int incx, Compare comes_first) {
        const std::vector<T> values = fetch_vector('x', x, incx > 0 ? n : 0, incx).values;
        const auto by_size = [&](T a, T b) { return comes_first(std::abs(a), std::abs(b)); };
        return values.empty() ? 0 : std::min_element(values.begin(), values.end(), by_size) - values.begin() + 1;
    }

    // y = alpha * a * x + beta * y
    void add_product_to_vector(const T* alpha, const M& a, const T* x, int incx, const T* beta, T* y, int incy) {
        require(incy != 0, "the step of y must not be 0");
        const M product = multiply(a, fetch_vector('x', x, a.columns, incx));
        const M before = scalar(beta) == 0 ? M(a.rows, 1) : fetch_vector('y', y, a.rows, incy);
        put_vector('y', y, incy, combine(scalar(alpha), product, scalar(beta), before));
    }

    // C = alpha * product + beta * C
    void add_to_matrix(const T* alpha, const M& product, const T* beta, T* C, int ldc) {
        const M before = fetch_as(CUBLAS_OP_N, 'C', C, product.rows, product.columns, ldc, scalar(beta));
        put('C', C, ldc, combine(scalar(alpha), product, scalar(beta), before));
    }

    M fetch_triangle(Half half, Op op, cublasDiagType_t diagonal, int n, const T* A, int lda) {
        const M a = fetch('A', A, n, n, lda, FETCH_TRIANGLE).triangular(half, diagonal);
        return op == CUBLAS_OP_N ? a : a.transposed();
    }

    static bool is_lower(Half half, Op op) { return (half == CUBLAS_FILL_MODE_LOWER) == (op == CUBLAS_OP_N); }

  public:
    Routine(const char* name, const cublasContext& handle) : name(name), handle(handle) {}

    void axpy(int n, const T* alpha, const T* x, int incx, T* y, int incy) {
        const M added = fetch_vector('x', x, n, incx);
        put_vector('y', y, incy, combine(scalar(alpha), added, T(1), fetch_vector('y', y, n, incy)));
    }

    void scal(int n, const T* alpha, T* x, int incx) {
        const M before = fetch_vector('x', x, incx > 0 ? n : 0, incx);
        put_vector('x', x, incx, combine(scalar(alpha), before, T(0), M(before.rows, 1)));
    }

    void copy(int n, const T* x, int incx, T* y, int incy) { put_vector('y', y, incy, fetch_vector('x', x, n, incx)); }

    void swap(int n, T* x, int incx, T* y, int incy) {
        const M old_y = fetch_vector('y', y, n, incy);
        copy(n, x, incx, y, incy);
        put_vector('x', x, incx, old_y);
    }

    void rot(int n, T* x, int incx, T* y, int incy, const T* cosine, const T* sine) {
        const M old_x = fetch_vector('x', x, n, incx), old_y = fetch_vector('y', y, n, incy);
        put_vector('x', x, incx, combine(scalar(cosine), old_x, scalar(sine), old_y));
        put_vector('y', y, incy, combine(-scalar(sine), old_x, scalar(cosine), old_y));
    }

    void dot(int n, const T* x, int incx, const T* y, int incy, T* result) {
        const M a = fetch_vector('x', x, n, incx), b = fetch_vector('y', y, n, incy);
        // A card adds in a tree, which loses much less than one running sum of floats would.
        double sum = 0;
        for (int i = 0; i < a.rows; i++) sum += double(a.values[i]) * b.values[i];
        give_result(result, T(sum));
    }

    void nrm2(int n, const T* x, int incx, T* result) {
        give_result(result, T(std::sqrt(sum_of(n, x, incx, [](double value) { return value * value; }))));
    }

    void asum(int n, const T* x, int incx, T* result) {
        give_result(result, T(sum_of(n, x, incx, [](double value) { return std::abs(value); })));
    }

    void iamax(int n, const T* x, int incx, int* result) {
        give_result(result, first_by_size(n, x, incx, std::greater<T>()));
    }
    void iamin(int n, const T* x, int incx, int* result) {
        give_result(result, first_by_size(n, x, incx, std::less<T>()));
    }

    void gemv(Op op, int m, int n, const T* alpha, const T* A, int lda, const T* x, int incx, const T* beta, T* y,
              int incy) {
        const M a = fetch('A', A, m, n, lda);
        add_product_to_vector(alpha, op == CUBLAS_OP_N ? a : a.transposed(), x, incx, beta, y, incy);
    }

    void symv(Half half, int n, const T* alpha, const T* A, int lda, const T* x, int incx, const T* beta, T* y,
              int incy) {
        add_product_to_vector(alpha, fetch('A', A, n, n, lda, FETCH_TRIANGLE).symmetric(half), x, incx, beta, y, incy);
    }

    void ger(int m, int n, const T* alpha, const T* x, int incx, const T* y, int incy, T* A, int lda) {
        require(incx != 0 && incy != 0, "a step must not be 0");
        const M before = fetch('A', A, m, n, lda), column = fetch_vector('x', x, m, incx);
        put('A', A, lda,
            combine(scalar(alpha), multiply(column, fetch_vector('y', y, n, incy).transposed()), T(1), before));
    }

    void trmv(Half half, Op op, cublasDiagType_t diagonal, int n, const T* A, int lda, T* x, int incx) {
        const M a = fetch_triangle(half, op, diagonal, n, A, lda);
        put_vector('x', x, incx, multiply(a, fetch_vector('x', x, n, incx)));
    }

    void trsv(Half half, Op op, cublasDiagType_t diagonal, int n, const T* A, int lda, T* x, int incx) {
        const M a = fetch_triangle(half, op, diagonal, n, A, lda);
        put_vector('x', x, incx, solve(a, is_lower(half, op), fetch_vector('x', x, n, incx)));
    }

    void gemm(Op opa, Op opb, int m, int n, int k, const T* alpha, const T* A, int lda, const T* B, int ldb,
              const T* beta, T* C, int ldc) {
        const M a = fetch_as(opa, 'A', A, m, k, lda, scalar(alpha)),
                b = fetch_as(opb, 'B', B, k, n, ldb, scalar(alpha));
        add_to_matrix(alpha, multiply(a, b), beta, C, ldc);
    }

    void gemm_batched(Op opa, Op opb, int m, int n, int k, const T* alpha, const T* const A[], int lda,
                      const T* const B[], int ldb, const T* beta, T* const C[], int ldc, int count) {
        const auto a = fetch_vector('A', A, count, 1).values, b = fetch_vector('B', B, count, 1).values;
        const auto c = fetch_vector('C', C, count, 1).values;
        for (int i = 0; i < count; i++) gemm(opa, opb, m, n, k, alpha, a[i], lda, b[i], ldb, beta, c[i], ldc);
    }

    void gemm_strided(Op opa, Op opb, int m, int n, int k, const T* alpha, const T* A, int lda, long long stride_a,
                      const T* B, int ldb, long long stride_b, const T* beta, T* C, int ldc, long long stride_c,
                      int count) {
        for (int i = 0; i < count; i++) {
            gemm(opa, opb, m, n, k, alpha, A + i * stride_a, lda, B + i * stride_b, ldb, beta, C + i * stride_c, ldc);
        }
    }

    void geam(Op opa, Op opb, int m, int n, const T* alpha, const T* A, int lda, const T* beta, const T* B, int ldb,
              T* C, int ldc) {
        require_shape(m, n, ldc);
        const M a = fetch_as(opa, 'A', A, m, n, lda, scalar(alpha)), b = fetch_as(opb, 'B', B, m, n, ldb, scalar(beta));
        put('C', C, ldc, combine(scalar(alpha), a, scalar(beta), b));
    }

    void symm(cublasSideMode_t side, Half half, int m, int n, const T* alpha, const T* A, int lda, const T* B, int ldb,
              const T* beta, T* C, int ldc) {
        const int size = side == CUBLAS_SIDE_LEFT ? m : n;
        const M a = fetch('A', A, size, size, lda, FETCH_TRIANGLE).symmetric(half), b = fetch('B', B, m, n, ldb);
        add_to_matrix(alpha, side == CUBLAS_SIDE_LEFT ? multiply(a, b) : multiply(b, a), beta, C, ldc);
    }

    void syrk(Half half, Op op, int n, int k, const T* alpha, const T* A, int lda, const T* beta, T* C, int ldc) {
        const M a = fetch_as(op, 'A', A, n, k, lda), product = multiply(a, a.transposed());
        const M before = fetch('C', C, n, n, ldc, FETCH_TRIANGLE);
        const M after = combine(scalar(alpha), product, scalar(beta), scalar(beta) == 0 ? M(n, n) : before);
        put('C', C, ldc, M::of(n, n, [&](int row, int column) {
                return (M::is_in(half, row, column) ? after : before).at(row, column);
            }));
    }

    void trsm(cublasSideMode_t side, Half half, Op op, cublasDiagType_t diagonal, int m, int n, const T* alpha,
              const T* A, int lda, T* B, int ldb) {
        const M a = fetch_triangle(half, op, diagonal, side == CUBLAS_SIDE_LEFT ? m : n, A, lda);
        const M given = fetch('B', B, m, n, ldb), b = combine(scalar(alpha), given, T(0), M(m, n));
        // x * a = b is the transpose of a problem with a on the left.
        put('B', B, ldb,
            side == CUBLAS_SIDE_LEFT ? solve(a, is_lower(half, op), b)
                                     : solve(a.transposed(), !is_lower(half, op), b.transposed()).transposed());
    }
};

}  // namespace warpbook
