// launch: reverse --grid 1 --block 64 --shared 64 -- iota:64 empty:64
// expect: out-of-bounds
__global__ void reverse(const float* in, float* out) {
    extern __shared__ float tile[];
    tile[threadIdx.x] = in[threadIdx.x]; // here
    __syncthreads();
    out[threadIdx.x] = tile[63 - threadIdx.x];
}
// advice: this line needs 256
// mend: --shared 64 => --shared 256
