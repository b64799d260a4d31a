// launch: largest --grid 2 --block 32 -- iota:64
// expect: race
__device__ int best;
__global__ void largest(const int* in) {
    int value = in[blockIdx.x * 32 + threadIdx.x];
    if (value > best) best = value; // here
}
// advice: atomicMax
// mend: if (value > best) best = value => atomicMax(&best, value)
