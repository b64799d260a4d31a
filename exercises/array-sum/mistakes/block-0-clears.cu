// expect: block-order
// Block 0 may start after other blocks have added their sums.
__global__ void array_sum(const int* in, int* total, int n) {
    __shared__ int tile[256];
    const int t = threadIdx.x;
    if (blockIdx.x == 0 && t == 0) atomicExch(total, 0);
    int sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) sum += in[i];
    tile[t] = sum;
    __syncthreads(); // every thread's sum is in the tile
    for (int half = 128; half > 0; half /= 2) {
        if (t < half) tile[t] += tile[t + half];
        __syncthreads(); // the next round reads the sums of this one
    }
    if (t == 0) atomicAdd(total, tile[0]);
}
