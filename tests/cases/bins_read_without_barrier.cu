// launch: histogram --grid 1 --block 64 -- iota:64 empty:8
// expect: race
__global__ void histogram(const int* in, int* out) {
    __shared__ int bins[8];
    if (threadIdx.x < 8) bins[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&bins[in[threadIdx.x] % 8], 1); // here
    if (threadIdx.x < 8) out[threadIdx.x] = bins[threadIdx.x]; // here
}
// advice: between line 7 and line 8
// mend: 8], 1); => 8], 1); __syncthreads();
