// launch: scan --grid 1 --block 64 -- iota:64 empty:64
// expect: race
__global__ void scan(const int* in, int* out) {
    __shared__ int part[64];
    int t = threadIdx.x;
    part[t] = in[t];
    for (int step = 1; step < 64; step *= 2) {
        __syncthreads();
        if (t >= step) part[t] += part[t - step]; // here
    }
    out[t] = part[t];
}
// advice: read into a variable, call __syncthreads(), then write
// advice: outside the test on line 9
// mend: if (t >= step) part[t] += part[t - step]; => int other = t >= step ? part[t - step] : 0; __syncthreads(); part[t] += other;
