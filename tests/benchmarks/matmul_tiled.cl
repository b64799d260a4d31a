// kernels/matmul_tiled.cu in OpenCL C, line for line, so that Oclgrind does the same work.
#define TILE 16

__kernel void matmul_tiled(__global const float* a, __global const float* b, __global float* c,
                           int m, int n, int k) {
    __local float a_tile[TILE][TILE], b_tile[TILE][TILE];
    const int x = get_local_id(0), y = get_local_id(1);
    const size_t row = get_group_id(1) * TILE + y, col = get_group_id(0) * TILE + x;

    float sum = 0.0f;
    for (size_t k0 = 0; k0 < k; k0 += TILE) {
        a_tile[y][x] = row < m && k0 + x < k ? a[row * k + k0 + x] : 0.0f;
        b_tile[y][x] = k0 + y < k && col < n ? b[(k0 + y) * n + col] : 0.0f;
        barrier(CLK_LOCAL_MEM_FENCE);

        for (int i = 0; i < TILE; i++) sum += a_tile[y][i] * b_tile[i][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < m && col < n) c[row * n + col] = sum;
}
