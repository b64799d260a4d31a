// launch: trade --grid 1 --block 32 -- iota:32 empty:32
// expect: bad-warp-mask
__global__ void trade(const int* in, int* out) {
    int value = in[threadIdx.x];
    if (threadIdx.x < 16) value = __shfl_xor_sync(0xffffffff, value, 1); // here
    __syncthreads();
    out[threadIdx.x] = value;
}
// advice: get its mask from __ballot_sync before the test
// mend: if (threadIdx.x < 16) => unsigned mask = __ballot_sync(~0u, threadIdx.x < 16); if (threadIdx.x < 16)
// mend: 0xffffffff => mask
