// launch: sum --grid 1 --block 64 -- iota:64 empty:1
// expect: race
__device__ void last_warp(volatile int* part, int t) {
    for (int step = 32; step > 0; step /= 2) part[t] += part[t + step]; // here
}
__global__ void sum(const int* in, int* out) {
    __shared__ int part[64];
    int t = threadIdx.x;
    part[t] = in[t];
    __syncthreads();
    if (t < 32) last_warp(part, t); // here
    if (t == 0) *out = part[0];
}
// advice: call __syncwarp(), then write
// mend: part[t] += part[t + step]; => { int other = part[t + step]; __syncwarp(); part[t] += other; __syncwarp(); }
// result: arg1 = 2016
