// launch: scale --grid 2 --block 32 -- iota:64 empty:64
// expect: uninitialised
__global__ void scale(const float* in, float* out) {
    __shared__ float factor;
    int i = blockIdx.x * 32 + threadIdx.x;
    if (i == 0) factor = 2;
    __syncthreads();
    out[i] = in[i] * factor; // here
}
// advice: one thread of every block
// mend: i == 0 => threadIdx.x == 0
