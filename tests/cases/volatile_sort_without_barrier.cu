// launch: sort --grid 1 --block 32 -- iota:64 empty:32
// expect: race
__global__ void sort(const int* in, int* out) {
    __shared__ volatile int keys[64];
    int t = threadIdx.x;
    keys[t] = in[t];
    keys[t + 32] = in[t + 32];
    __syncthreads();
    for (int phase = 0; phase < 64; phase++) {
        int at = 2 * t + phase % 2;
        if (at == 63) continue;
        int left = keys[at], right = keys[at + 1]; // here
        if (left < right) { keys[at] = right; keys[at + 1] = left; } // here
    }
    __syncthreads();
    out[t] = keys[t];
}
// advice: end every round with __syncthreads()
// mend: if (at == 63) continue; => if (at != 63) {
// mend: = left; } => = left; } } __syncthreads();
