// launch: sum --grid 3 --block 32 -- iota:96 zeros:1
// expect: race
__global__ void sum(const int* in, int* total) {
    int value = __reduce_add_sync(0xffffffff, in[blockIdx.x * 32 + threadIdx.x]);
    if (threadIdx.x == 0) *total += value; // here
}
// advice: one atomic call
// mend: *total += value => atomicAdd(total, value)
