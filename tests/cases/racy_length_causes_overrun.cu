// launch: rounds --grid 1 --block 64 -- iota:8 empty:64
// expect: race
// A barrier is missing after the loop. The overrun is only its result.
__global__ void rounds(const int* in, int* out) {
    __shared__ int length;
    if (threadIdx.x == 0) length = 8;
    __syncthreads();
    int sum = 0;
    for (int k = 0, n = length; k < n; k++) sum += in[k]; // here
    if (threadIdx.x == 0) length = 64; // here
    __syncthreads();
    out[threadIdx.x] = sum + length;
}
// advice: between line 9 and line 10
// mend: in[k]; => in[k]; __syncthreads();
