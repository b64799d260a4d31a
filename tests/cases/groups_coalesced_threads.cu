// launch: count --grid 1 --block 64 -- iota:64 zeros:1 zeros:22
// expect: clean
// result: arg1 = 22
// result: arg2 = 1*22
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void count(const int* in, int* total, int* taken) {
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    auto alike = cg::labeled_partition(warp, in[threadIdx.x] % 4);
    assert(alike.size() == 8 && alike.thread_rank() == threadIdx.x % 32 / 4);
    if (in[threadIdx.x] % 3 == 0) {
        cg::coalesced_group active = cg::coalesced_threads();
        int base;
        if (active.thread_rank() == 0) base = atomicAdd(total, active.size());
        taken[active.shfl(base, 0) + active.thread_rank()] += 1;
    }
}
