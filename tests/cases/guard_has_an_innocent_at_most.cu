// launch: difference --grid 2 --block 32 -- iota:40 zeros:40 40
// expect: out-of-bounds
// Neither <= is the fault.
__global__ void difference(const float* in, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (n <= i) return;
    if (0 <= i && i < n) out[i] = in[i + 1] - in[i]; // here
}
// advice: test the sum
// mend: i < n => i + 1 < n
