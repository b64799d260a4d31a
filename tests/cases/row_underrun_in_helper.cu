// launch: shift --grid 1 --block 8,4 -- iota:32 zeros:32
// expect: out-of-bounds
__device__ int left(const int rows[][8], int y, int x) {
    return rows[y][x - 1]; // here
}
__global__ void shift(const int* in, int* out) {
    __shared__ int tile[4][8];
    const int x = threadIdx.x, y = threadIdx.y;
    tile[y][x] = in[y * 8 + x];
    __syncthreads();
    if (y > 0) out[y * 8 + x] = left(tile, y, x);
}
// advice: guard the first elements too
// mend: y > 0 => x > 0
