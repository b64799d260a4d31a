// launch: two --grid 1 --block 32 --shared 256 -- empty:32
// expect: race
__global__ void two(int* out) {
    extern __shared__ int keys[];
    extern __shared__ int values[];
    int t = threadIdx.x;
    keys[t] = t; // here
    values[31 - t] = 100 + t; // here
    __syncthreads();
    out[t] = keys[t] + values[t];
}
// advice: declare one, and divide it with pointers
// mend: extern __shared__ int values[] => int* values = keys + 32
