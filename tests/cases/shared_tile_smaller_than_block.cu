// launch: flip --grid 1 --block 16,16 -- iota:256 empty:256
// expect: out-of-bounds
__global__ void flip(const float* in, float* out) {
    __shared__ float tile[8][16];
    int x = threadIdx.x, y = threadIdx.y;
    tile[y][x] = in[y * 16 + x]; // here
    __syncthreads();
    out[y * 16 + x] = tile[y % 8][15 - x];
}
// advice: make `tile` large enough
// mend: tile[8][16] => tile[16][16]
