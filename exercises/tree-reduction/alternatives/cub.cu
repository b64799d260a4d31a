// CUB's block reduction.
#include <cub/block/block_reduce.cuh>

__global__ void block_sums(const int* in, int* out, int n) {
    using Reduce = cub::BlockReduce<int, 512>;
    __shared__ Reduce::TempStorage storage;
    const int i = blockIdx.x * 512 + threadIdx.x;
    const int sum = Reduce(storage).Sum(i < n ? in[i] : 0);
    if (threadIdx.x == 0) out[blockIdx.x] = sum;
}
