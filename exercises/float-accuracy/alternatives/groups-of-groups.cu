// Adds in three levels, so that numbers meet others of their own size.
__global__ void column_sums(const float* in, float* out, int rows, int cols) {
    const int col = blockIdx.x * blockDim.x + threadIdx.x;
    if (col >= cols) return;
    float small = 0.0f, middle = 0.0f, large = 0.0f;
    for (int row = 0; row < rows; ++row) {
        small += in[row * cols + col];
        if (row % 16 == 15) middle += small, small = 0.0f;
        if (row % 512 == 511) large += middle, middle = 0.0f;
    }
    out[col] = large + (middle + small);
}
