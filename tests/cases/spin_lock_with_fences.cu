// launch: count --grid 3 --block 40 -- zeros:1 zeros:1
// expect: clean
// result: arg0 = 0
// result: arg1 = 120
// Lanes of one warp contend too, so the holder must run while its neighbours spin.
__global__ void count(int* lock, volatile int* total) {
    while (atomicCAS(lock, 0, 1) != 0) {}
    __threadfence();
    *total = *total + 1;
    __threadfence();
    atomicExch(lock, 0);
}
