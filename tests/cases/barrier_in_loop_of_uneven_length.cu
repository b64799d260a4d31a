// launch: steps --grid 1 --block 64 -- zeros:100 100
// expect: divergent-barrier
__global__ void steps(int* out, int n) {
    for (int i = threadIdx.x; i < n; i += blockDim.x) {
        out[i] = i;
        __syncthreads(); // here
    }
    __syncthreads(); // here
    out[threadIdx.x] += 1;
}
// advice: leave the loop at line 4
// mend: i < n; => i - threadIdx.x < n;
// mend: out[i] = i; => if (i < n) out[i] = i;
