// A column-major matrix in the host's memory, and the arithmetic that cuBLAS's routines are made of.
#pragma once

#include <cublas_v2.h>

#include <vector>

namespace warpbook {

template <typename T>
struct Matrix {
    int rows, columns;
    std::vector<T> values;

    Matrix(int rows, int columns) : rows(rows), columns(columns), values(size_t(rows) * columns) {}
    T& at(int row, int column) { return values[size_t(column) * rows + row]; }
    const T& at(int row, int column) const { return values[size_t(column) * rows + row]; }

    template <typename Element>
    static Matrix of(int rows, int columns, Element element) {
        Matrix made(rows, columns);
        for (int column = 0; column < columns; column++)
            for (int row = 0; row < rows; row++) made.at(row, column) = element(row, column);
        return made;
    }

    Matrix transposed() const {
        return of(columns, rows, [&](int row, int column) { return at(column, row); });
    }

    // Only `half` is stored, and the other half mirrors it.
    Matrix symmetric(cublasFillMode_t half) const {
        return of(rows, columns,
                  [&](int row, int column) { return is_in(half, row, column) ? at(row, column) : at(column, row); });
    }

    Matrix triangular(cublasFillMode_t half, cublasDiagType_t diagonal) const {
        return of(rows, columns, [&](int row, int column) {
            if (row == column && diagonal == CUBLAS_DIAG_UNIT) return T(1);
            return is_in(half, row, column) ? at(row, column) : T(0);
        });
    }

    static bool is_in(cublasFillMode_t half, int row, int column) {
        return half == CUBLAS_FILL_MODE_LOWER ? row >= column : row <= column;
    }
};

// alpha * a + beta * b
template <typename T>
Matrix<T> combine(T alpha, const Matrix<T>& a, T beta, Matrix<T> b) {
    for (size_t i = 0; i < b.values.size(); i++) b.values[i] = alpha * a.values[i] + beta * b.values[i];
    return b;
}

template <typename T>
Matrix<T> multiply(const Matrix<T>& a, const Matrix<T>& b) {
    Matrix<T> product(a.rows, b.columns);
    if (product.values.empty()) return product;
    // The inner loop goes down a column, so that it becomes vector instructions.
    for (int column = 0; column < b.columns; column++) {
        for (int k = 0; k < a.columns; k++) {
            const T factor = b.at(k, column);
            const T* from = &a.at(0, k);
            T* to = &product.at(0, column);
            for (int row = 0; row < a.rows; row++) to[row] += from[row] * factor;
        }
    }
    return product;
}

// The x for which a * x = b, where a is a triangle.
template <typename T>
Matrix<T> solve(const Matrix<T>& a, bool is_lower, Matrix<T> b) {
    for (int column = 0; column < b.columns; column++) {
        for (int step = 0; step < b.rows; step++) {
            const int pivot = is_lower ? step : b.rows - 1 - step;
            const T known = b.at(pivot, column) /= a.at(pivot, pivot);
            const int first = is_lower ? pivot + 1 : 0, end = is_lower ? b.rows : pivot;
            for (int row = first; row < end; row++) b.at(row, column) -= known * a.at(row, pivot);
        }
    }
    return b;
}

}  // namespace warpbook
