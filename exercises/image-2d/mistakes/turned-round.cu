// expect: turned-round
// Reversing the flat array also turns the image upside down.
__global__ void mirror(const float* in, float* out, int width, int height) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) out[y * width + x] = in[width * height - 1 - (y * width + x)];
}
