// launch: count --grid 2 --block 1 -- zeros:2 zeros:1
// expect: race
__global__ void count(int* locks, int* total) {
    while (atomicCAS(&locks[blockIdx.x], 0, 1) != 0) {}
    __threadfence();
    *total += 1; // here
    __threadfence();
    atomicExch(&locks[blockIdx.x], 0);
}
// advice: use one flag or lock for both threads
// mend: CAS(&locks[blockIdx.x] => CAS(&locks[0]
// mend: Exch(&locks[blockIdx.x] => Exch(&locks[0]
