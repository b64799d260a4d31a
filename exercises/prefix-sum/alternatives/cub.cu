// CUB's block scan.
#include <cub/block/block_scan.cuh>

__global__ void prefix_sum(const int* in, int* out, int n) {
    using Scan = cub::BlockScan<int, 1024>;
    __shared__ Scan::TempStorage storage;
    const int i = blockIdx.x * 1024 + threadIdx.x;
    int value = i < n ? in[i] : 0;
    Scan(storage).InclusiveSum(value, value);
    if (i < n) out[i] = value;
}
