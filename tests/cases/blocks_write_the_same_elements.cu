// launch: fill --grid 2 --block 32 -- iota:64 empty:32
// expect: race
__global__ void fill(const int* in, int* out) {
    out[threadIdx.x] = in[blockIdx.x * 32 + threadIdx.x]; // here
}
// advice: an index that includes blockIdx
// mend: out[threadIdx.x] => out[blockIdx.x * 32 + threadIdx.x]
// mend: empty:32 => empty:64
