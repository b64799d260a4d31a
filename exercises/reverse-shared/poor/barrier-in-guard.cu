// remark: guarded-barrier
// The spare threads of the last block leave before the barrier.
__global__ void reverse_tiles(const float* in, float* out, int n) {
    __shared__ float tile[256];
    const int t = threadIdx.x, first = blockIdx.x * 256;
    const int count = min(256, n - first); // elements in this block's tile
    if (t >= count) return;
    tile[t] = in[first + t];
    __syncthreads(); // the slot read below was filled by another thread
    out[first + t] = tile[count - 1 - t];
}
