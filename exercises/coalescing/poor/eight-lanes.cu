// remark: idle-lanes
// Fills whole sectors, with a quarter of the warp.
__global__ void scale_rows(const float* in, const float* factor, float* out, int rows, int cols) {
    const int first = blockIdx.x * 32, end = min(first + 32, rows);
    for (int row = first; row < end; ++row) {
        const float f = factor[row];
        if (threadIdx.x >= 8) return;
        for (int col = threadIdx.x; col < cols; col += 8) out[row * cols + col] = f * in[row * cols + col];
    }
}
