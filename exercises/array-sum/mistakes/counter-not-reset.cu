// expect: works-once
// The last block to finish adds up the others' sums, but leaves the counter as it is for the next launch.
__device__ int sums[4096];
__device__ unsigned finished;

__global__ void array_sum(const int* in, int* total, int n) {
    __shared__ int warps[8];
    const int t = threadIdx.x;
    int sum = 0;
    for (int i = blockIdx.x * 256 + t; i < n; i += gridDim.x * 256) sum += in[i];
    for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down_sync(0xffffffff, sum, offset);
    if (t % 32 == 0) warps[t / 32] = sum;
    __syncthreads();
    if (t != 0) return;
    for (int warp = 1; warp < 8; ++warp) sum += warps[warp];
    sums[blockIdx.x] = sum;
    __threadfence();
    if (atomicAdd(&finished, 1) != gridDim.x - 1) return;
    __threadfence();
    for (int block = 0; block < gridDim.x; ++block) *total += sums[block];
}
