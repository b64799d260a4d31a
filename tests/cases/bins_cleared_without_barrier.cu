// launch: histogram --grid 1 --block 64 -- iota:64 empty:8
// expect: race
__global__ void histogram(const int* in, int* out) {
    __shared__ int bins[8];
    if (threadIdx.x < 8) bins[threadIdx.x] = 0; // here
    atomicAdd(&bins[in[threadIdx.x] % 8], 1); // here
    __syncthreads();
    if (threadIdx.x < 8) out[threadIdx.x] = bins[threadIdx.x];
}
// advice: put __syncthreads() between line 5 and line 6
// mend: atomicAdd( => __syncthreads(); atomicAdd(
