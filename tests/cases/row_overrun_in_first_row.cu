// launch: stage --grid 1 --block 9 -- empty:9
// expect: out-of-bounds
__global__ void stage(int* out) {
    __shared__ int buffers[2][8];
    buffers[0][threadIdx.x] = 1; // here
    out[threadIdx.x] = buffers[0][threadIdx.x];
}
// advice: this one ends at 7
// mend: [2][8] => [2][9]
