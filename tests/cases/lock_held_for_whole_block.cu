// launch: add --grid 4 --block 64 -- zeros:1 zeros:64
// expect: clean
// result: arg0 = 0
// result: arg1 = 90 94 98 102 106 110 114 118 122 126 130 134 138 142 146 150 154 94 98 102 106 110 114 118 122 126 130 134 138 142 146 150 154 158 98 102 106 110 114 118 122 126 130 134 138 142 146 150 154 158 162 102 106 110 114 118 122 126 130 134 138 142 146 150
// Slot s gets (s - 17 * b) mod 64 from each block b.
__global__ void add(int* lock, volatile int* totals) {
    if (threadIdx.x == 0) {
        while (atomicCAS(lock, 0, 1) != 0) __nanosleep(20);
        __threadfence();
    }
    __syncthreads();
    int slot = (threadIdx.x + 17 * blockIdx.x) % 64;
    totals[slot] = totals[slot] + threadIdx.x;
    __syncthreads();
    if (threadIdx.x == 0) {
        __threadfence();
        atomicExch(lock, 0);
    }
}
