// expect: off-by-one
// Counts from n - 1 down to 0.
__global__ void countdown(int* out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = n - 1 - i;
}
