// launch: count --grid 2 --block 32 -- zeros:1
// expect: race
__global__ void count(int* total) {
    atomicAdd_block(total, 1); // here
}
// advice: the one without _block
// mend: atomicAdd_block => atomicAdd
