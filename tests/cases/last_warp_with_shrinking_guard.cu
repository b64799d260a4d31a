// launch: total --grid 1 --block 64 -- iota:64 empty:1
// expect: race
__global__ void total(const int* v, int* sum) {
    __shared__ int part[64];
    const int t = threadIdx.x;
    part[t] = v[t];
    __syncthreads();
    if (t < 32) {
        for (int gap = 32; gap; gap >>= 1) {
            if (t < gap) part[t] += part[t + gap]; // here
        }
    }
    if (t == 0) *sum = part[0];
}
// advice: end every round with __syncwarp()
// advice: keep it outside the test on line 10
// mend: part[t + gap]; => part[t + gap]; __syncwarp();
// result: arg1 = 2016
