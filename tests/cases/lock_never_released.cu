// launch: count --grid 1 --block 64 -- zeros:1 zeros:1
// expect: endless-loop
__global__ void count(int* lock, int* total) {
    while (atomicCAS(lock, 0, 1) != 0) {} // here
    atomicAdd(total, 1);
}
// advice: release the lock on every path
// mend: atomicAdd(total, 1); => atomicAdd(total, 1); atomicExch(lock, 0);
