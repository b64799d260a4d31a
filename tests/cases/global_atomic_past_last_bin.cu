// launch: histogram --grid 1 --block 64 -- iota:64 zeros:6
// expect: out-of-bounds
__global__ void histogram(const int* in, int* bins) {
    atomicAdd(&bins[in[threadIdx.x] / 10], 1); // here
}
// advice: test that it is inside `bins`
// mend: atomicAdd( => if (in[threadIdx.x] / 10 < 6) atomicAdd(
