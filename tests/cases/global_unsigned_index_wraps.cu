// launch: previous --grid 1 --block 32 -- iota:32 empty:32
// expect: out-of-bounds
__global__ void previous(const float* in, float* out) {
    unsigned before = threadIdx.x - 1;
    out[threadIdx.x] = in[before]; // here
}
// advice: make the index an int, and test
// mend: unsigned before => int before
// mend: out[threadIdx.x] = => if (before >= 0) out[threadIdx.x] =
