// launch: turns --grid 1 --block 64 -- zeros:64
// expect: divergent-barrier
// Each thread waits twice, at the same barrier, but the two warps do so in different rounds.
__global__ void turns(int* out) {
    for (int round = 0; round < 4; round++) {
        if (round % 2 == threadIdx.x / 32) {
            out[threadIdx.x] += round;
            __syncthreads(); // here
        }
    }
}
// advice: the test on line 6
// mend: += round; => += round; } {
