// remark: bank-conflicts
// The working threads are together, but their slots are not.
constexpr int BLOCK = 512;

__global__ void block_sums(const int* in, int* out, int n) {
    __shared__ int tile[BLOCK];
    const int t = threadIdx.x, i = blockIdx.x * BLOCK + t;
    tile[t] = i < n ? in[i] : 0;
    __syncthreads(); // the tile is full before anyone adds
    for (int gap = 1; gap < BLOCK; gap *= 2) {
        if (2 * gap * t < BLOCK) tile[2 * gap * t] += tile[2 * gap * t + gap];
        __syncthreads(); // the next round reads the sums of this one
    }
    if (t == 0) out[blockIdx.x] = tile[0];
}
