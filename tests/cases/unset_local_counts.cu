// launch: mode --grid 1 --block 4 -- iota:16 empty:4
// expect: uninitialised
__global__ void mode(const int* in, int* out) {
    int counts[4]; // here
    for (int k = 0; k < 16; k++) counts[in[k] % 4]++; // here
    out[threadIdx.x] = counts[threadIdx.x]; // here
}
// advice: fill it first
// mend: int counts[4]; => int counts[4] = {};
