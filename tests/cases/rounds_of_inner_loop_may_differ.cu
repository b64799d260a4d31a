// launch: count --grid 1 --block 64 -- empty:64 3
// expect: clean
// result: arg0 = 3*64
// Only the loops around a barrier must keep in step, whatever the threads count in.
__global__ void count(int* out, int rounds) {
    int done = 0, work = 0;
    while (true) {
        do work++;
        while (work % (threadIdx.x + 1));
        __syncthreads();
        if (++done == rounds) break;
    }
    for (;;) {
        while (work > threadIdx.x) work--;
        __syncthreads();
        if (--done == 0) break;
    }
    for (int i = threadIdx.x; i < rounds * 64; i += 64) {
        if (i % 3 == 0) work++;
        for (int k = 0; k < 2; k++) __syncthreads();
        done++;
    }
    out[threadIdx.x] = done;
}
