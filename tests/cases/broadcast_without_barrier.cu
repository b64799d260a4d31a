// launch: scale --grid 1 --block 64 -- iota:64 empty:64
// expect: race
// The writer is in the last warp, so the first warp reads an unset value and branches on it.
__global__ void scale(const float* in, float* out) {
    __shared__ float top;
    if (threadIdx.x == 63) top = in[63]; // here
    out[threadIdx.x] = top > 0 ? in[threadIdx.x] / top : 0; // here
}
// advice: outside the test on line 6
// mend: in[63]; => in[63]; __syncthreads();
