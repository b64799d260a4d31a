// launch: difference --grid 2 --block 32 -- iota:64 empty:64
// expect: out-of-bounds
__global__ void difference(const float* in, float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i] - in[i - 1]; // here
}
// advice: guard the first elements too
// mend: out[i] = => if (i > 0) out[i] =
