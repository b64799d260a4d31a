// expect: input-changed
// Uses an input as working space.
__global__ void vector_add(float* a, const float* b, float* c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] += b[i];
}
