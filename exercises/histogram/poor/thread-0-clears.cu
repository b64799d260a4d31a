// remark: serial
// One thread clears all the bins.
__global__ void histogram(const unsigned char* in, unsigned* bins, int n) {
    __shared__ unsigned counts[256];
    if (threadIdx.x == 0)
        for (int bin = 0; bin < 256; ++bin) counts[bin] = 0;
    __syncthreads();
    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) atomicAdd(&counts[in[i]], 1u);
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], counts[threadIdx.x]);
}
