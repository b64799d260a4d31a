// launch: split --grid 1 --block 64 -- empty:64
// expect: clean
// result: arg0 = 1*10 2*54
// Unlike __syncthreads(), this compiles to a barrier that threads may reach from different places.
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void split(int* out) {
    cg::thread_block block = cg::this_thread_block();
    if (block.thread_rank() < 10) {
        out[threadIdx.x] = 1;
        block.sync();
    } else {
        block.sync();
        out[threadIdx.x] = 2;
    }
}
