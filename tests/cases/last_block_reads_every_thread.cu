// launch: sum --grid 3 --block 64 -- empty:192 zeros:1 empty:64
// expect: clean
// result: arg1 = 3
// result: arg2 = 0 3 6 9 12 15 18 21 24 27 30 33 36 39 42 45 48 51 54 57 60 63 66 69 72 75 78 81 84 87 90 93 96 99 102 105 108 111 114 117 120 123 126 129 132 135 138 141 144 147 150 153 156 159 162 165 168 171 174 177 180 183 186 189
__global__ void sum(int* partial, unsigned* done, int* out) {
    __shared__ bool last;
    int t = threadIdx.x;
    partial[blockIdx.x * 64 + t] = blockIdx.x * t;
    __threadfence();
    __syncthreads();
    if (t == 0) last = atomicAdd(done, 1) == gridDim.x - 1;
    __syncthreads();
    if (!last) return;
    __threadfence();
    out[t] = partial[t] + partial[64 + t] + partial[128 + t];
    assert(out[t] == 3 * t);
}
