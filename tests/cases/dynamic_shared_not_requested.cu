// launch: reverse --grid 1 --block 32 -- iota:32 empty:32
// expect: out-of-bounds
__global__ void reverse(const float* in, float* out) {
    extern __shared__ float tile[];
    tile[threadIdx.x] = in[threadIdx.x]; // here
    __syncthreads();
    out[threadIdx.x] = tile[31 - threadIdx.x];
}
// advice: this line needs 128
// mend: --block 32 => --block 32 --shared 128
