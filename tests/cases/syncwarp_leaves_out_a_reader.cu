// launch: spread --grid 1 --block 32 -- empty:32
// expect: race
// Lane 5 is neither the first reader nor one of the last.
__global__ void spread(int* out) {
    __shared__ int value;
    const int t = threadIdx.x;
    if (t == 0) value = 5;
    __syncwarp();
    out[t] = value; // here
    if (t != 5) __syncwarp(~(1u << 5));
    if (t == 0) value = 6; // here
}
// advice: put __syncthreads() between line 9 and line 11
// mend: if (t == 0) value = 6; => __syncthreads(); if (t == 0) value = 6;
