// launch: spread --grid 1 --block 32 -- iota:32 empty:32
// expect: bad-warp-mask
__global__ void spread(const int* in, int* out) {
    out[threadIdx.x] = __shfl_sync(0xffffffff, in[threadIdx.x], 0, 12); // here
}
// advice: use 2, 4, 8, 16 or 32
// mend: 0, 12) => 0, 16)
