// launch: flip --grid 1 --block 64 -- iota:64 empty:60
// expect: out-of-bounds
// The value that is stored comes from a race, but the address does not.
__global__ void flip(const int* in, int* out) {
    __shared__ int tile[64];
    tile[threadIdx.x] = in[threadIdx.x];
    out[threadIdx.x] = tile[63 - threadIdx.x]; // here
}
