// expect: input-changed
// Builds the tree in the input itself.
__global__ void block_sums(int* in, int* out, int n) {
    const int t = threadIdx.x, i = blockIdx.x * 512 + t;
    for (int half = 256; half > 0; half /= 2) {
        if (t < half && i + half < n) in[i] += in[i + half];
        __syncthreads(); // the next round reads the sums of this one
    }
    if (t == 0) out[blockIdx.x] = in[i];
}
