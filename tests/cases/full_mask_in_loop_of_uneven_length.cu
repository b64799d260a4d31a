// launch: count --grid 1 --block 32 -- iota:50 empty:32 50
// expect: bad-warp-mask
__global__ void count(const int* in, int* out, int n) {
    int odd = 0;
    for (int i = threadIdx.x; i < n; i += 32) odd += __popc(__ballot_sync(0xffffffff, in[i] % 2)); // here
    out[threadIdx.x] = odd;
}
// advice: lanes leave the loop at line 5
// mend: i < n; => i - threadIdx.x < n;
// mend: in[i] % 2 => i < n ? in[i] % 2 : 0
