// launch: wave --grid 1 --block 32 -- iota:20 empty:20 20
// expect: clean
// result: arg1 = 2 3.534618 4.00791 3.527414 2.852635 2.832835 3.666495 4.736428 5.186583 4.714704 3.853874 3.484916 4.028376 5.059224 5.698658 5.422877 4.54531 3.928974 4.193452 5.145609
// The library branches on its argument inside. The kernel itself never does.
__global__ void wave(const float* in, float* out, int n) {
    __shared__ float tile[32];
    int t = threadIdx.x;
    if (t < n) tile[t] = in[t];
    float value = 2 + sinf(tile[t]) + logf(1 + tile[t]);
    if (t < n) out[t] = value;
}
