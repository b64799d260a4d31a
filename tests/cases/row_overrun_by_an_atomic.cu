// launch: count --grid 1 --block 32 -- iota:32
// expect: out-of-bounds
__device__ int pairs[4][4];
__global__ void count(const int* in) {
    const int value = in[threadIdx.x];
    atomicAdd(&pairs[value % 2][value % 5], 1); // here
}
// advice: test that it is inside `pairs`
// mend: atomicAdd( => if (value % 5 < 4) atomicAdd(
