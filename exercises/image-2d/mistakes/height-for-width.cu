// expect: row-length
// Reads as if a row had `height` pixels.
__global__ void mirror(const float* in, float* out, int width, int height) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) out[y * width + x] = in[y * height + (width - 1 - x)];
}
