// launch: count --grid 1 --block 64 -- empty:1
// expect: race
__global__ void count(int* out) {
    __shared__ int total;
    if (threadIdx.x == 0) total = 0;
    __syncthreads();
    total++; // here
    __syncthreads();
    if (threadIdx.x == 0) *out = total;
}
// advice: one atomic call
// mend: total++ => atomicAdd(&total, 1)
