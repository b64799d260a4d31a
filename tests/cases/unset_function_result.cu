// launch: signs --grid 1 --block 8 -- iota:8 empty:8
// expect: uninitialised
__device__ int sign(int x) {
    if (x > 3) return 1;
    if (x < 3) return -1;
} // here
__global__ void signs(const int* in, int* out) {
    out[threadIdx.x] = sign(in[threadIdx.x]); // here
}
// advice: a return at the end of its function
// mend: return -1; => return -1; return 0;
