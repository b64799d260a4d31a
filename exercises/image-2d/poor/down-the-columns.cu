// remark: uncoalesced
// Neighbouring threads take neighbouring rows.
__global__ void mirror(const float* in, float* out, int width, int height) {
    const int t = threadIdx.y * 32 + threadIdx.x;
    const int x = blockIdx.x * 32 + t / 8;
    const int y = blockIdx.y * 8 + t % 8;
    if (x < width && y < height) out[y * width + x] = in[y * width + (width - 1 - x)];
}
