// remark: repeated-work
// The warp combines its values after every load.
__global__ void array_sum(const int* in, int* total, int n) {
    int sum = 0;
    for (int first = blockIdx.x * blockDim.x; first < n; first += gridDim.x * blockDim.x) {
        int value = first + threadIdx.x < n ? in[first + threadIdx.x] : 0;
        for (int offset = 16; offset > 0; offset /= 2) value += __shfl_down_sync(0xffffffff, value, offset);
        sum += value;
    }
    if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}
