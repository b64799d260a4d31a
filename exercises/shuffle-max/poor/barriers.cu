// remark: too-many-barriers
// A barrier after each shuffle, as the tree in shared memory had.
__global__ void warp_max(const float* in, float* out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    float best = i < n ? in[i] : -INFINITY;
    for (int offset = 16; offset > 0; offset /= 2) {
        best = fmaxf(best, __shfl_down_sync(0xffffffff, best, offset));
        __syncthreads();
    }
    if (i % 32 == 0 && i < n) out[i / 32] = best;
}
