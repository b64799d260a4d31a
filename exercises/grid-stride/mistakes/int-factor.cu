// expect: whole-factor
// Keeps a in an int.
__global__ void saxpy(float a, const float* x, float* y, int n) {
    const int stride = gridDim.x * blockDim.x;
    const int factor = a;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) y[i] = factor * x[i] + y[i];
}
