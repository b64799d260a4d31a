// launch: spread --grid 1 --block 32 -- zeros:32
// expect: clean
// result: arg0 = 5*16 0*16
__global__ void spread(int* out) {
    __shared__ int value;
    const int t = threadIdx.x;
    for (int round = 4; round <= 5 && t < 16; round++) {
        if (t == round) value = round;
        __syncwarp(0xffff);
        out[t] = value;
        __syncwarp(0xffff);
    }
}
