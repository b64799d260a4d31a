// launch: sum --grid 1 --block 64 -- iota:64 empty:64
// expect: divergent-barrier
__global__ void sum(const int* in, int* out) {
    __shared__ int part[64];
    int t = threadIdx.x;
    part[t] = in[t];
    __syncthreads();
    for (int step = 32; step > 0; step /= 2) {
        if (t < step) {
            part[t] += part[t + step];
            __syncthreads(); // here
        }
    }
    __syncthreads(); // here
    out[t] = part[0];
}
// advice: the test on line 9
// mend: part[t + step]; => part[t + step]; } {
