// launch: last --grid 1 --block 32 -- empty:1
// expect: race
__global__ void last(int* out) {
    *out = threadIdx.x; // here
}
// advice: give each element one writer
// mend: *out = => if (threadIdx.x == 31) *out =
