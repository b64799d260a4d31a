// Reads and writes every word, so the race check keeps both kinds of record for the whole buffer.
__global__ void scale(float* x, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) x[i] *= 2.0f;
}
