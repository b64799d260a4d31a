// launch: sum --grid 5 --block 64 -- iota:320 empty:5 empty:1
// expect: clean
// result: arg2 = 51040
// As in the programming guide: one fence on the writer's side, and volatile partial sums.
__device__ unsigned finished = 0;
__global__ void sum(const int* in, volatile int* partial, int* out) {
    __shared__ int total;
    __shared__ bool last;
    int t = threadIdx.x;
    if (t == 0) total = 0;
    __syncthreads();
    atomicAdd(&total, in[blockIdx.x * 64 + t]);
    __syncthreads();
    if (t == 0) {
        partial[blockIdx.x] = total;
        __threadfence();
        last = atomicInc(&finished, gridDim.x) == gridDim.x - 1;
        total = 0;
    }
    __syncthreads();
    if (!last) return;
    if (t < gridDim.x) atomicAdd(&total, partial[t]);
    __syncthreads();
    assert(total == 319 * 320 / 2);
    if (t == 0) { *out = total; finished = 0; }
}
