// launch: halve --grid 1 --block 64 -- zeros:64
// expect: endless-loop
__global__ void halve(volatile int* out) {
    for (int step = 32; step >= 0; step /= 2) { // here
        out[threadIdx.x] = step; // here
        __syncthreads(); // here
    }
}
// advice: a bound that it can reach
// mend: step >= 0 => step > 0
