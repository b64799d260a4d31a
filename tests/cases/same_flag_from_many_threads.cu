// launch: find --grid 3 --block 64 -- iota:192 zeros:1 empty:3
// expect: clean
// result: arg1 = 1
// result: arg2 = 0 1 1
__global__ void find(const int* in, int* anywhere, int* by_block) {
    __shared__ bool found;
    if (threadIdx.x == 0) found = false;
    __syncthreads();
    int x = in[blockIdx.x * 64 + threadIdx.x];
    if (x % 5 == 0 && x > 70) { found = true; *anywhere = 1; }
    __syncthreads();
    assert(found == (blockIdx.x > 0));
    if (threadIdx.x == 0) by_block[blockIdx.x] = found;
}
