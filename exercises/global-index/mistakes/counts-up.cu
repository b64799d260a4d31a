// expect: counts-up
// Stores the index, and not the countdown.
__global__ void countdown(int* out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = i;
}
