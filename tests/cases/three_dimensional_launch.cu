// launch: number --grid 2,3,2 --block 3,5,3 -- zeros:540
// expect: clean
// result: arg0 = 0..44 1000..1044 2000..2044 3000..3044 4000..4044 5000..5044 6000..6044 7000..7044 8000..8044 9000..9044 10000..10044 11000..11044
__global__ void number(int* out) {
    int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    assert(__shfl_sync(0xffffffff, thread, 0) == thread / 32 * 32 && gridDim.z == 2 && blockDim.z == 3);
    out[block * 45 + thread] += 1000 * block + thread;
}
