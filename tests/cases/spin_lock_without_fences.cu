// launch: count --grid 3 --block 1 -- zeros:1 zeros:1
// expect: race
__global__ void count(int* lock, int* total) {
    while (atomicCAS(lock, 0, 1) != 0) {}
    *total += 1; // here
    atomicExch(lock, 0);
}
// advice: Put __threadfence() between the write
// mend: += 1; => += 1; __threadfence();
