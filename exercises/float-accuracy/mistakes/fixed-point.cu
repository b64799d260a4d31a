// expect: same-value
// Counts in steps of 2^-24, which suits only values near 1.
__global__ void column_sums(const float* in, float* out, int rows, int cols) {
    const int col = blockIdx.x * blockDim.x + threadIdx.x;
    if (col >= cols) return;
    long long steps = 0;
    for (int row = 0; row < rows; ++row) steps += (long long)(in[row * cols + col] * 16777216.0f);
    out[col] = steps / 16777216.0f;
}
