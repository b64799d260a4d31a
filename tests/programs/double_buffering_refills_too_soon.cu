// expect: race
__global__ void add(const int* chunk, int* total) { atomicAdd(total, chunk[threadIdx.x]); } // here
int main() {
    int *host, *buffers, *total;
    cudaMallocHost(&host, 6 * 128);
    cudaMalloc(&buffers, 2 * 128); // allocated
    cudaMalloc(&total, sizeof(int));
    cudaMemset(total, 0, sizeof(int));
    for (int i = 0; i < 6 * 32; i++) host[i] = i;
    cudaStream_t copy, work;
    cudaStreamCreate(&copy);
    cudaStreamCreate(&work);
    cudaEvent_t filled;
    cudaEventCreate(&filled);
    for (int c = 0; c < 6; c++) {
        int* buffer = buffers + c % 2 * 32;
        cudaMemcpyAsync(buffer, host + 32 * c, 128, cudaMemcpyHostToDevice, copy); // here
        cudaEventRecord(filled, copy);
        cudaStreamWaitEvent(work, filled);
        add<<<1, 32, 0, work>>>(buffer, total); // here
    }
    cudaDeviceSynchronize();
}
