// launch: sum --grid 3 --block 32 -- iota:96 zeros:1
// expect: race
__global__ void sum(const int* in, int* total) {
    int i = blockIdx.x * 32 + threadIdx.x;
    if (i == 0) *total = 0; // here
    __syncthreads();
    atomicAdd(total, in[i]); // here
}
// advice: before or after this launch
// mend: if (i == 0) *total = 0; =>
// result: arg1 = 4560
