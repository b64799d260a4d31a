// expect: use-after-free
__global__ void fill(int* x) { x[threadIdx.x] = 1; } // here
int main() {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    int* x;
    cudaMallocAsync(&x, 32 * sizeof(int), stream); // allocated
    cudaFreeAsync(x, stream);
    fill<<<1, 32, 0, stream>>>(x); // here
    cudaStreamSynchronize(stream);
}
