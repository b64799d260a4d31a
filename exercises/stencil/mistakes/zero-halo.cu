// expect: halo
// Treats the edge of every block as the end of the array.
constexpr int BLOCK = 256, RADIUS = 3;

// Element i of the input, or 0 beyond either end.
__device__ float at(const float* in, int i, int n) { return i >= 0 && i < n ? in[i] : 0.0f; }

// Launched with enough blocks of BLOCK threads to cover n elements.
__global__ void stencil(const float* in, float* out, int n) {
    __shared__ float tile[RADIUS + BLOCK + RADIUS];
    const int t = threadIdx.x, i = blockIdx.x * BLOCK + t;
    tile[RADIUS + t] = at(in, i, n);
    if (t < RADIUS) {
        tile[t] = 0.0f;
        tile[RADIUS + BLOCK + t] = 0.0f;
    }
    __syncthreads(); // the neighbouring slots were filled by other threads
    if (i >= n) return;
    float sum = 0.0f;
    for (int d = -RADIUS; d <= RADIUS; ++d) sum += tile[RADIUS + t + d];
    out[i] = sum;
}
