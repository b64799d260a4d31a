// remark: repeated-work
// With no guard, all the spare threads do the last element again.
__global__ void vector_add(const float* a, const float* b, float* c, int n) {
    const int i = min((int)(blockIdx.x * blockDim.x + threadIdx.x), n - 1);
    c[i] = a[i] + b[i];
}
