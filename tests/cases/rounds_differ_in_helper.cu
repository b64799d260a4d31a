// launch: turns --grid 1 --block 32 -- zeros:32
// expect: divergent-barrier
__device__ void wait() {
    __syncthreads(); // here
}
__global__ void turns(int* out) {
    for (int round = 0; round < 3; round++) {
        if (threadIdx.x % 3 == round) continue;
        out[threadIdx.x] += round;
        wait();
    }
}
// advice: the test on line 8
// mend: == round) continue; => != round)
