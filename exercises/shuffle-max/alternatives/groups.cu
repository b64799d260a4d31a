// A tile of cooperative groups does the shuffles.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;

__global__ void warp_max(const float* in, float* out, int n) {
    const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const float best = cg::reduce(warp, i < n ? in[i] : -FLT_MAX, cg::greater<float>());
    if (warp.thread_rank() == 0 && i < n) out[i / 32] = best;
}
