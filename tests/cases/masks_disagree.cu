// launch: sum --grid 1 --block 32 -- iota:32 empty:32
// expect: bad-warp-mask
__global__ void sum(const int* in, int* out) {
    unsigned mask = threadIdx.x < 16 ? 0xffffffff : 0xffff0000;
    int value = __reduce_add_sync(mask, in[threadIdx.x]); // here
    __syncthreads();
    out[threadIdx.x] = value;
}
// advice: they all give the same mask
// mend: 0xffff0000 => 0xffffffff
