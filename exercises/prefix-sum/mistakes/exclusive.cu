// expect: exclusive-scan
// Leaves each element out of its own total.
constexpr int BLOCK = 1024;

__global__ void prefix_sum(const int* in, int* out, int n) {
    __shared__ int tile[BLOCK];
    const int t = threadIdx.x, i = blockIdx.x * BLOCK + t;
    tile[t] = i < n ? in[i] : 0;
    __syncthreads(); // the tile is full before anyone adds
    for (int gap = 1; gap < BLOCK; gap *= 2) {
        const int earlier = t >= gap ? tile[t - gap] : 0;
        __syncthreads(); // everyone has read before anyone overwrites
        tile[t] += earlier;
        __syncthreads(); // everyone has written before the next round reads
    }
    if (i < n) out[i] = t > 0 ? tile[t - 1] : 0;
}
