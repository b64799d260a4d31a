// remark: no-hand-over
// Each thread reads back its own slot, so the tile does nothing.
__global__ void reverse_tiles(const float* in, float* out, int n) {
    __shared__ float tile[256];
    const int t = threadIdx.x, first = blockIdx.x * 256;
    const int count = min(256, n - first); // elements in this block's tile
    if (t < count) tile[t] = in[first + count - 1 - t];
    __syncthreads();
    if (t < count) out[first + t] = tile[t];
}
