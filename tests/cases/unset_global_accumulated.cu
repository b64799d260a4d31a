// launch: axpy --grid 1 --block 32 -- iota:32 empty:32
// expect: uninitialised
__global__ void axpy(const float* x, float* y) {
    y[threadIdx.x] += 2 * x[threadIdx.x]; // here
}
// advice: start from zeros
// mend: empty:32 => zeros:32
