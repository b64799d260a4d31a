// remark: repeated-work
// Every lane of a warp does all of that warp's elements.
__global__ void vector_add(const float* a, const float* b, float* c, int n) {
    const int first = blockIdx.x * blockDim.x + threadIdx.x / 32 * 32, lane = threadIdx.x % 32;
    for (int step = 0; step < 32; ++step) {
        const int i = first + (lane + step) % 32;
        if (i < n) c[i] = a[i] + b[i];
    }
}
