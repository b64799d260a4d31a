// expect: race
__global__ void produce(int* x) { x[threadIdx.x] = threadIdx.x; } // here
__global__ void consume(const int* x, int* y) { y[threadIdx.x] = x[threadIdx.x] + 1; } // here
int main() {
    int *x, *y;
    cudaMalloc(&x, 128); // allocated
    cudaMalloc(&y, 128);
    cudaStream_t a, b;
    cudaStreamCreate(&a);
    cudaStreamCreate(&b);
    cudaEvent_t ready;
    cudaEventCreate(&ready);
    cudaEventRecord(ready, a);
    produce<<<1, 32, 0, a>>>(x); // here
    cudaStreamWaitEvent(b, ready);
    consume<<<1, 32, 0, b>>>(x, y); // here
    cudaDeviceSynchronize();
}
