// launch: stage --grid 2 --block 32 -- iota:64 empty:64
// expect: out-of-bounds
__global__ void stage(const float* in, float* out) {
    __shared__ float tile[32];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    tile[i] = in[i]; // here
    __syncthreads();
    out[i] = tile[31 - threadIdx.x];
}
// advice: count from the block's start, with threadIdx
// mend: tile[i] => tile[threadIdx.x]
