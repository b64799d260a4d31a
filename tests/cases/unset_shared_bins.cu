// launch: histogram --grid 1 --block 64 -- iota:64 zeros:8
// expect: uninitialised
__global__ void histogram(const int* in, int* out) {
    __shared__ int bins[8];
    atomicAdd(&bins[in[threadIdx.x] % 8], 1); // here
    __syncthreads();
    if (threadIdx.x < 8) atomicAdd(&out[threadIdx.x], bins[threadIdx.x]); // here
}
// advice: set it to zero, and call __syncthreads()
// mend: bins[8]; => bins[8]; if (threadIdx.x < 8) bins[threadIdx.x] = 0; __syncthreads();
