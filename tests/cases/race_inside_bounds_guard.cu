// launch: reverse --grid 1 --block 64 -- iota:50 empty:50 50
// expect: race
__global__ void reverse(const int* in, int* out, int n) {
    __shared__ int tile[64];
    const int t = threadIdx.x;
    if (t < n) {
        tile[t] = in[t]; // here
        out[t] = tile[n - 1 - t]; // here
    }
}
// advice: put __syncthreads() between line 7 and line 8
// advice: outside the test on line 6
// mend: in[t]; => in[t]; } __syncthreads(); if (t < n) {
// result: arg1 = 49..0
