// Each warp adds up with shuffles, and the first warp then adds up their totals.
__device__ int warp_sum(int value) {
    for (int offset = 16; offset > 0; offset /= 2) value += __shfl_down_sync(0xffffffff, value, offset);
    return value;
}

__global__ void block_sums(const int* in, int* out, int n) {
    extern __shared__ int totals[];
    const int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    const int mine = warp_sum(i < n ? in[i] : 0);
    if (t % 32 == 0) totals[t / 32] = mine;
    __syncthreads(); // every warp has written its total
    if (t >= 32) return;
    const int all = warp_sum(t < blockDim.x / 32 ? totals[t] : 0);
    if (t == 0) out[blockIdx.x] = all;
}
