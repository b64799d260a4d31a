// remark: scattered
// Neighbouring threads are a whole grid apart.
__global__ void vector_add(const float* a, const float* b, float* c, int n) {
    const int i = threadIdx.x * gridDim.x + blockIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}
