// launch: shift --grid 1 --block 8,4 -- iota:32 zeros:32
// expect: out-of-bounds
__global__ void shift(const int* in, int* out) {
    __shared__ int tile[4][8];
    const int x = threadIdx.x, y = threadIdx.y;
    tile[y][x] = in[y * 8 + x];
    __syncthreads();
    if (y < 3) out[y * 8 + x] = tile[y][x + 1]; // here, although a comment has (float*) and &tile[y][0]
}
// advice: this one ends at 7: test it
// mend: y < 3 => x + 1 <= 7
