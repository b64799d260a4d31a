// launch: count --grid 1 --block 32 -- zeros:1
// expect: race
// In lockstep all 32 lanes store the same value, and 31 increments are lost.
__global__ void count(int* total) {
    *total = *total + 1; // here
}
// advice: one atomic call
// mend: *total = *total + 1 => atomicAdd(total, 1)
