// expect: race
// Steps by one block, so a thread lands on elements that belong to the next block.
__global__ void saxpy(float a, const float* x, float* y, int n) {
    const int stride = blockDim.x;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) y[i] = a * x[i] + y[i];
}
