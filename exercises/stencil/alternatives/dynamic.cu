// The tile gets its size at the launch.
constexpr int BLOCK = 256, RADIUS = 3;

__device__ float at(const float* in, int i, int n) { return i >= 0 && i < n ? in[i] : 0.0f; }

__global__ void stencil(const float* in, float* out, int n) {
    extern __shared__ float tile[];
    const int t = threadIdx.x, i = blockIdx.x * BLOCK + t;
    tile[RADIUS + t] = at(in, i, n);
    if (t < RADIUS) {
        tile[t] = at(in, i - RADIUS, n);
        tile[RADIUS + BLOCK + t] = at(in, i + BLOCK, n);
    }
    __syncthreads(); // the neighbouring slots were filled by other threads
    if (i >= n) return;
    float sum = 0.0f;
    for (int d = -RADIUS; d <= RADIUS; ++d) sum += tile[RADIUS + t + d];
    out[i] = sum;
}
