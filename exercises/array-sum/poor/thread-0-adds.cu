// remark: serial
// One thread adds up the tile.
__global__ void array_sum(const int* in, int* total, int n) {
    __shared__ int tile[256];
    const int t = threadIdx.x;
    int sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) sum += in[i];
    tile[t] = sum;
    __syncthreads(); // every thread's sum is in the tile
    if (t == 0) {
        for (int slot = 1; slot < 256; ++slot) sum += tile[slot];
        atomicAdd(total, sum);
    }
}
