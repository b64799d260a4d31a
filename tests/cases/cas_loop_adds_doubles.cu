// launch: sum --grid 2 --block 48 -- iota:96 zeros:1
// expect: clean
// result: arg1 = 4560
// The first read is plain, as in the programming guide. The compare-and-swap checks it.
__device__ double add(double* address, double value) {
    auto* bits = reinterpret_cast<unsigned long long*>(address);
    unsigned long long seen = *bits, assumed;
    do {
        assumed = seen;
        seen = atomicCAS(bits, assumed, __double_as_longlong(value + __longlong_as_double(assumed)));
    } while (assumed != seen);
    return __longlong_as_double(seen);
}
__global__ void sum(const double* in, double* total) {
    add(total, in[blockIdx.x * blockDim.x + threadIdx.x]);
}
