// launch: fill --grid 2 --block 32 -- empty:50 50
// expect: out-of-bounds
__global__ void fill(unsigned char* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i <= n) out[i] = i; // here
}
// advice: use < in place of <=
// mend: i <= n => i < n
