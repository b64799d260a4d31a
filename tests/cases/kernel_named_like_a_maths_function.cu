// launch: norm --grid 1 --block 8 -- iota:8 empty:8
// expect: clean
// result: arg1 = 0 5 10 15 20 25 30 35
__global__ void norm(const float* in, float* out) {
    out[threadIdx.x] = hypotf(3 * in[threadIdx.x], 4 * in[threadIdx.x]);
}
