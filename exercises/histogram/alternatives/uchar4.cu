// Reads four bytes at a time, into a dynamic array.
__global__ void histogram(const unsigned char* in, unsigned* bins, int n) {
    extern __shared__ unsigned counts[];
    const int t = threadIdx.x, me = blockIdx.x * blockDim.x + t;
    counts[t] = 0;
    __syncthreads(); // cleared before anyone counts
    for (int i = me; i < n / 4; i += gridDim.x * blockDim.x) {
        const uchar4 v = ((const uchar4*)in)[i];
        atomicAdd(&counts[v.x], 1u);
        atomicAdd(&counts[v.y], 1u);
        atomicAdd(&counts[v.z], 1u);
        atomicAdd(&counts[v.w], 1u);
    }
    if (me < n % 4) atomicAdd(&counts[in[n - 1 - me]], 1u);
    __syncthreads(); // counted before anyone adds up
    atomicAdd(&bins[t], counts[t]);
}
