// expect: first-left-out
// t > gap, where t >= gap is needed.
__global__ void prefix_sum(const int* in, int* out, int n) {
    __shared__ int tile[1024];
    const int t = threadIdx.x, i = blockIdx.x * 1024 + t;
    tile[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (int gap = 1; gap < 1024; gap *= 2) {
        const int earlier = t > gap ? tile[t - gap] : 0;
        __syncthreads();
        tile[t] += earlier;
        __syncthreads();
    }
    if (i < n) out[i] = tile[t];
}
