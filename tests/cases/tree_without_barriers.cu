// launch: total --grid 1 --block 128 -- iota:128 empty:1
// expect: race
__global__ void total(const int* v, int* sum) {
    __shared__ int part[128];
    const int t = threadIdx.x;
    part[t] = v[t];
    __syncthreads();
    for (int gap = 64; gap; gap >>= 1) {
        if (t < gap) part[t] += part[t + gap]; // here
    }
    if (t == 0) *sum = part[0];
}
// advice: end every round with __syncthreads()
// advice: outside the test on line 9
// mend: part[t + gap]; => part[t + gap]; __syncthreads();
// result: arg1 = 8128
