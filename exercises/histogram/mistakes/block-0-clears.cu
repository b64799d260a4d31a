// expect: block-order
// Block 0 may start after other blocks have added their counts.
__global__ void histogram(const unsigned char* in, unsigned* bins, int n) {
    __shared__ unsigned counts[256];
    counts[threadIdx.x] = 0;
    if (blockIdx.x == 0) atomicExch(&bins[threadIdx.x], 0u);
    __syncthreads(); // no thread counts into a bin until it has been cleared
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&counts[in[i]], 1u);
    __syncthreads(); // every thread has finished counting
    atomicAdd(&bins[threadIdx.x], counts[threadIdx.x]);
}
