// launch: vote --grid 1 --block 32 -- iota:32 empty:32
// expect: bad-warp-mask
__global__ void vote(const int* in, unsigned* out) {
    out[threadIdx.x] = __ballot_sync(0x7fffffff, in[threadIdx.x] % 2); // here
}
// advice: for the whole warp, it is 0xffffffff
// mend: 0x7fffffff => 0xffffffff
