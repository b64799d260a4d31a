// remark: repeated-work
// All eight warps of a block copy all eight of its rows.
__global__ void mirror(const float* in, float* out, int width, int height) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    for (int y = blockIdx.y * 8; y < blockIdx.y * 8 + 8; ++y)
        if (x < width && y < height) out[y * width + x] = in[y * width + (width - 1 - x)];
}
