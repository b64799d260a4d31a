// launch: smooth --grid 2 --block 32 -- iota:42 empty:40 40
// expect: out-of-bounds
// The right-hand halo goes a whole block along, even in a last block that is part full.
__global__ void smooth(const float* padded, float* result, int count) {
    __shared__ float strip[32 + 2];
    const int g = blockIdx.x * 32 + threadIdx.x, t = threadIdx.x;
    if (g >= count) return;
    strip[t] = padded[g];
    if (t < 2) strip[t + 32] = padded[g + 32]; // here
    __syncthreads();
    result[g] = (strip[t] + strip[t + 1] + strip[t + 2]) / 3;
}
// advice: the test on line 7 does not cover this index
// advice: Let every thread load and reach the barrier, and test each load's own index
// mend: if (g >= count) return; =>
// mend: strip[t] = => if (g < count + 2) strip[t] =
// mend: if (t < 2) => if (t < 2 && g + 32 < count + 2)
// mend: result[g] = => if (g < count) result[g] =
// result: arg1 = 1..40
