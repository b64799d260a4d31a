// launch: sum --grid 3 --block 64 -- zeros:192 zeros:1 zeros:1
// expect: race
__global__ void sum(int* partial, unsigned* done, int* out) {
    partial[blockIdx.x * 64 + threadIdx.x] = threadIdx.x + 1; // here
    __threadfence();
    if (threadIdx.x != 0 || atomicAdd(done, 1) != gridDim.x - 1) return;
    __threadfence();
    for (int k = 0; k < 128; k++) *out += partial[k]; // here
}
// advice: call __syncthreads() before one of them raises it
// mend: if (threadIdx.x != 0 => __syncthreads(); if (threadIdx.x != 0
