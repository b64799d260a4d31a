// remark: guarded-barrier
// The spare threads of the last block leave before the barriers.
constexpr int BLOCK = 1024;

__global__ void prefix_sum(const int* in, int* out, int n) {
    __shared__ int tile[BLOCK];
    const int t = threadIdx.x, i = blockIdx.x * BLOCK + t;
    if (i >= n) return;
    tile[t] = in[i];
    __syncthreads(); // the tile is full before anyone adds
    for (int gap = 1; gap < BLOCK; gap *= 2) {
        const int earlier = t >= gap ? tile[t - gap] : 0;
        __syncthreads(); // everyone has read before anyone overwrites
        tile[t] += earlier;
        __syncthreads(); // everyone has written before the next round reads
    }
    out[i] = tile[t];
}
