// remark: uncoalesced
// Each thread reads 16 bytes in a row, one at a time.
__global__ void histogram(const unsigned char* in, unsigned* bins, int n) {
    __shared__ unsigned counts[256];
    counts[threadIdx.x] = 0;
    __syncthreads(); // no thread counts into a bin until it has been cleared
    const int first = 16 * (blockIdx.x * blockDim.x + threadIdx.x);
    for (int i = first; i < n && i < first + 16; ++i)
        atomicAdd(&counts[in[i]], 1u);
    __syncthreads(); // every thread has finished counting
    atomicAdd(&bins[threadIdx.x], counts[threadIdx.x]);
}
