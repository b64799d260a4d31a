// launch: carve --grid 1 --block 3 --shared 64 -- empty:3
// expect: misaligned
__global__ void carve(double* out) {
    extern __shared__ int keys[];
    double* values = reinterpret_cast<double*>(keys + 3);
    keys[threadIdx.x] = threadIdx.x;
    values[threadIdx.x] = 0.5; // here
    out[threadIdx.x] = keys[threadIdx.x] + values[threadIdx.x]; // here
}
// advice: start at an index that keeps it aligned
// mend: keys + 3 => keys + 4
