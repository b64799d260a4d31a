// expect: serial
__global__ void square(const float* x, float* y, int n) {
    if (blockIdx.x + threadIdx.x > 0) return;
    for (int i = 0; i < n; ++i) y[i] = x[i] * x[i];
}
