// Loads four values at a time, and leaves the warp's sum to cooperative groups.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;

__global__ void array_sum(const int* in, int* total, int n) {
    const int me = blockIdx.x * blockDim.x + threadIdx.x;
    int sum = me < n % 4 ? in[n - 1 - me] : 0;
    for (int i = me; i < n / 4; i += gridDim.x * blockDim.x) {
        const int4 v = ((const int4*)in)[i];
        sum += v.x + v.y + v.z + v.w;
    }
    const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    sum = cg::reduce(warp, sum, cg::plus<int>());
    if (warp.thread_rank() == 0) atomicAdd(total, sum);
}
