// expect: tail-unwritten
// Assumes that 64 rounds are enough.
__global__ void saxpy(float a, const float* x, float* y, int n) {
    const int stride = gridDim.x * blockDim.x;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n && i < 64 * stride; i += stride) y[i] = a * x[i] + y[i];
}
