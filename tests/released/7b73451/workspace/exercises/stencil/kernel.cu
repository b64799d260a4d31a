constexpr int BLOCK = 256, RADIUS = 3;

// Element i of the input, or 0 beyond either end.
__device__ float at(const float* in, int i, int n) { return i >= 0 && i < n ? in[i] : 0.0f; }

// Launched with enough blocks of BLOCK threads to cover n elements.
__global__ void stencil(const float* in, float* out, int n) {
    // TODO: this is correct, but seven threads load each element.
    const int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i >= n) return;
    float sum = 0.0f;
    for (int d = -RADIUS; d <= RADIUS; ++d) sum += at(in, i + d, n);
    out[i] = sum;
}
