// launch: sum --grid 4 --block 1 -- iota:4 zeros:4 zeros:1 empty:1
// expect: race
__global__ void sum(const int* in, int* partial, unsigned* done, int* out) {
    partial[blockIdx.x] = in[blockIdx.x] + 1; // here
    if (atomicAdd(done, 1) != gridDim.x - 1) return;
    int total = 0;
    for (int block = 0; block < gridDim.x; block++) total += partial[block]; // here
    *out = total;
}
// advice: Put __threadfence() between the write and the raising
// mend: + 1; => + 1; __threadfence();
