// launch: reverse --grid 1 --block 64 -- iota:50 empty:64 50
// expect: divergent-barrier
// The threads that skip the barrier have not exited: they go on to store.
__global__ void reverse(const int* in, int* out, int n) {
    __shared__ int tile[64];
    int t = threadIdx.x, value = -1;
    if (t < n) {
        tile[t] = in[t];
        __syncthreads(); // here
        value = tile[n - 1 - t];
    }
    out[t] = value;
}
// advice: the test on line 7
// mend: __syncthreads(); => } __syncthreads(); if (t < n) {
