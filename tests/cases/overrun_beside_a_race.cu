// launch: fill --grid 1 --block 32 -- empty:32
// expect: out-of-bounds
// The race is a second fault, and the overrun does not follow from it.
__global__ void fill(int* out) {
    __shared__ int last;
    out[threadIdx.x + 1] = 1; // here
    last = threadIdx.x;
}
