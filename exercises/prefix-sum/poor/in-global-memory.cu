// remark: repeated-work
// Does the rounds in the output itself.
__global__ void prefix_sum(const int* in, int* out, int n) {
    const int t = threadIdx.x, i = blockIdx.x * 1024 + t;
    if (i < n) out[i] = in[i];
    for (int gap = 1; gap < 1024; gap *= 2) {
        __syncthreads(); // everyone has written before this round reads
        const int earlier = t >= gap && i < n ? out[i - gap] : 0;
        __syncthreads(); // everyone has read before anyone overwrites
        if (i < n) out[i] += earlier;
    }
}
