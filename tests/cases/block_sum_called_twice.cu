// launch: moments --grid 1 --block 64 -- iota:64 empty:64
// expect: race
__device__ int block_sum(int value) {
    __shared__ int part[2];
    value = __reduce_add_sync(0xffffffff, value);
    if (threadIdx.x % 32 == 0) part[threadIdx.x / 32] = value; // here
    __syncthreads();
    return part[0] + part[1]; // here
}
__global__ void moments(const int* in, int* out) {
    int x = in[threadIdx.x];
    int sum = block_sum(x);
    out[threadIdx.x] = sum + block_sum(x * x);
}
// advice: or before line 6
// mend: if (threadIdx.x % 32 == 0) => __syncthreads(); if (threadIdx.x % 32 == 0)
