// launch: drop --grid 1 --block 32 -- empty:32 20
// expect: clean
// result: arg0 = 0 2 4 6 8 10 12 14 16 18 20 22 24 26 28 30 32 34 36 38 0*12
__global__ void drop(int* out, int n) {
    __shared__ int tile[32];
    int t = threadIdx.x;
    if (t < n) tile[t] = t;
    int value = tile[t];
    int chosen = t < n ? value : 0;
    int masked = value & -(t < n);
    out[t] = chosen + masked;
}
