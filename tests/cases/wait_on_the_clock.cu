// launch: pause --grid 1 --block 32 -- empty:32
// expect: clean
// result: arg0 = 1*32
__global__ void pause(int* out) {
    long long start = clock64();
    while (clock64() - start < 3000000) {}
    out[threadIdx.x] = 1;
}
