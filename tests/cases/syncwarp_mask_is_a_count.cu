// launch: fill --grid 1 --block 32 -- empty:32
// expect: bad-warp-mask
__global__ void fill(int* out) {
    out[threadIdx.x] = threadIdx.x;
    __syncwarp(32); // here
}
// advice: it is 0xffffffff
// mend: __syncwarp(32) => __syncwarp(0xffffffff)
