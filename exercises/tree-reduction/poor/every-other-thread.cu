// remark: divergent
// The working threads are spread over all the warps.
constexpr int BLOCK = 512;

__global__ void block_sums(const int* in, int* out, int n) {
    __shared__ int tile[BLOCK];
    const int t = threadIdx.x, i = blockIdx.x * BLOCK + t;
    tile[t] = i < n ? in[i] : 0;
    __syncthreads(); // the tile is full before anyone adds
    for (int gap = 1; gap < BLOCK; gap *= 2) {
        if (t % (2 * gap) == 0) tile[t] += tile[t + gap];
        __syncthreads(); // the next round reads the sums of this one
    }
    if (t == 0) out[blockIdx.x] = tile[0];
}
