// The tile gets its size at the launch.
__global__ void reverse_tiles(const float* in, float* out, int n) {
    extern __shared__ float tile[];
    const int t = threadIdx.x, first = blockIdx.x * 256;
    const int count = min(256, n - first); // elements in this block's tile
    if (t < count) tile[t] = in[first + t];
    __syncthreads(); // the slot read below was filled by another thread
    if (t < count) out[first + t] = tile[count - 1 - t];
}
