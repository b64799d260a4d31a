// launch: total --grid 1 --block 32 -- iota:8 empty:32 8
// expect: endless-loop
__global__ void total(const int* in, int* out, unsigned n) {
    int sum = 0;
    for (unsigned k = n - 1; k >= 0; k--) sum += in[k % 8]; // here
    out[threadIdx.x] = sum;
}
// advice: use an int
// mend: unsigned k => int k
