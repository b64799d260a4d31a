// remark: uncoalesced
// threadIdx.x runs down the rows.
__device__ void load4(float* to, const float* from) {
    const float4 v = *reinterpret_cast<const float4*>(from);
    to[0] = v.x, to[1] = v.y, to[2] = v.z, to[3] = v.w;
}

__global__ void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
    // The corner of this thread's 4 x 4 patch of c.
    const int row = 4 * (blockIdx.y * 16 + threadIdx.x), col = 4 * (blockIdx.x * 16 + threadIdx.y);
    if (row >= m || col >= n) return;
    float sums[4][4] = {};
    for (int first = 0; first < k; first += 4) {
        float as[4][4] = {}, bs[4][4];
        for (int i = 0; i < 4; ++i) {
            if (row + i < m) load4(as[i], &a[(row + i) * k + first]);
            load4(bs[i], &b[(first + i) * n + col]);
        }
        for (int i = 0; i < 4; ++i)
            for (int j = 0; j < 4; ++j)
                for (int p = 0; p < 4; ++p) sums[i][j] += as[i][p] * bs[p][j];
    }
    for (int i = 0; i < 4; ++i)
        for (int j = 0; j < 4; ++j)
            if (row + i < m) c[(row + i) * n + col + j] = sums[i][j];
}
