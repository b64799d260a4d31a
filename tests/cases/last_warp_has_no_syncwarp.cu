// launch: total --grid 1 --block 64 -- iota:64 empty:1
// expect: race
__global__ void total(const int* v, int* sum) {
    __shared__ int part[64];
    const int t = threadIdx.x;
    part[t] = v[t];
    __syncthreads();
    if (t < 32)
        for (int gap = 32; gap; gap >>= 1) part[t] += part[t + gap]; // here
    if (t == 0) *sum = part[0];
}
// advice: read into a variable, call __syncwarp(), then write, and call __syncwarp() again
// advice: cannot go under the test on line 8
// mend: part[t] += part[t + gap]; => { int other = part[t + gap]; __syncwarp(); part[t] += other; __syncwarp(); }
// result: arg1 = 2016
