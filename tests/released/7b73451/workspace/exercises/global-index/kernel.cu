// expect: serial
// A CPU loop in one thread.
__global__ void countdown(int* out, int n) {
    if (blockIdx.x == 0 && threadIdx.x == 0)
        for (int i = 0; i < n; ++i) out[i] = n - i;
}
