// The tile gets its size at the launch, so its rows are worked out by hand.
__global__ void transpose(const float* in, float* out, int rows, int cols) {
    extern __shared__ float tile[]; // the spare column spreads each column over all 32 banks
    const int top = blockIdx.y * 32, left = blockIdx.x * 32; // the tile's corner in `in`
    const int x = threadIdx.x;
    for (int y = threadIdx.y; y < 32; y += 8)
        if (top + y < rows && left + x < cols) tile[33 * y + x] = in[(top + y) * cols + left + x];
    __syncthreads(); // a column of the tile was filled by all eight warps
    for (int y = threadIdx.y; y < 32; y += 8)
        if (left + y < cols && top + x < rows) out[(left + y) * rows + top + x] = tile[33 * x + y];
}
