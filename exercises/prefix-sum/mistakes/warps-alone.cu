// expect: warp-only
// The warps never hear of each other.
__device__ int scan_warp(int value) {
    for (int gap = 1; gap < 32; gap *= 2) {
        const int earlier = __shfl_up_sync(0xffffffff, value, gap);
        if (threadIdx.x % 32 >= gap) value += earlier;
    }
    return value;
}

__global__ void prefix_sum(const int* in, int* out, int n) {
    __shared__ int totals[32];
    const int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    const int value = scan_warp(i < n ? in[i] : 0);
    if (lane == 31) totals[warp] = value;
    __syncthreads(); // every warp has written its total
    if (warp == 0) totals[lane] = scan_warp(totals[lane]);
    __syncthreads(); // warp 0 has scanned the totals
    if (i < n) out[i] = value;
}
