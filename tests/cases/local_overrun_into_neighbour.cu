// launch: two --grid 1 --block 4 -- iota:8 empty:4 4
// expect: out-of-bounds
__global__ void two(const int* in, int* out, int k) {
    int first[4], second[4];
    for (int j = 0; j < 4; j++) { first[j] = in[j]; second[j] = in[j + 4]; }
    out[threadIdx.x] = first[k] + second[k - 1]; // here
}
// advice: make `first` larger
// mend: first[4], => first[5] = {},
