// launch: count --grid 2 --block 64 -- iota:128 zeros:1 zeros:43
// expect: clean
// result: arg1 = 43
// result: arg2 = 1*43
__global__ void count(const int* in, int* total, int* taken) {
    if (in[blockIdx.x * 64 + threadIdx.x] % 3) return;
    unsigned active = __activemask();
    int lane = threadIdx.x % 32, leader = __ffs(active) - 1, base;
    if (lane == leader) base = atomicAdd(total, __popc(active));
    base = __shfl_sync(active, base, leader);
    taken[base + __popc(active & ((1u << lane) - 1))] += 1;
}
