__global__ void square(const float* x, float* y, int n) {
}
