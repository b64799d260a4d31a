// Four elements at a time, and the last few one by one.
__global__ void vector_add(const float* a, const float* b, float* c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (4 * i + 3 < n) {
        const float4 x = ((const float4*)a)[i], y = ((const float4*)b)[i];
        ((float4*)c)[i] = make_float4(x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w);
    } else {
        for (int j = 4 * i; j < n; ++j) c[j] = a[j] + b[j];
    }
}
