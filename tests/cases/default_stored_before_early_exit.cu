// launch: reverse --grid 1 --block 64 -- iota:50 empty:64 50
// expect: clean
// result: arg1 = 49..0 -1*14
__global__ void reverse(const int* in, int* out, int n) {
    __shared__ int tile[64];
    int t = threadIdx.x;
    if (t >= n) {
        out[t] = -1;
        return;
    }
    tile[t] = in[t];
    __syncthreads();
    out[t] = tile[n - 1 - t];
}
