// launch: spread --grid 1 --block 96 -- empty:96
// expect: race
// The last warp reads and then writes. The reads that matter are those of the other warps.
__global__ void spread(int* out) {
    __shared__ int value;
    if (threadIdx.x == 0) value = 5;
    __syncthreads();
    out[threadIdx.x] = value; // here
    __syncwarp();
    if (threadIdx.x == 95) value = 6; // here
}
// advice: put __syncthreads() between line 8 and line 10
// mend: __syncwarp => __syncthreads
