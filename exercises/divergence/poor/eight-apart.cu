// remark: uncoalesced
// Each warp takes every eighth element.
__device__ unsigned stir(unsigned x, int rounds) {
    for (int r = 0; r < rounds; ++r) {
        x ^= x << 13;
        x ^= x >> 17;
        x ^= x << 5;
    }
    return x;
}

__device__ unsigned shake(unsigned x, int rounds) {
    for (int r = 0; r < rounds; ++r) {
        x = (x ^ (x >> 15)) * 2654435761u;
        x = (x ^ (x >> 13)) * 1664525u;
    }
    return x;
}

__global__ void scramble(const unsigned* in, unsigned* out, int n, int rounds) {
    const int t = threadIdx.x;
    const int i = blockIdx.x * 256 + 8 * (t % 32) + t / 32;
    if (i >= n) return;
    if (i % 2 == 0) out[i] = stir(in[i], rounds);
    else out[i] = shake(in[i], rounds);
}
