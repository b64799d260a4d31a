// expect: clean
#include <cstdio>
__global__ void add(const int* chunk, int* total) { atomicAdd(total, chunk[threadIdx.x]); }
int main() {
    int *host, *buffers, *total, sum;
    cudaMallocHost(&host, 6 * 128);
    cudaMalloc(&buffers, 2 * 128);
    cudaMalloc(&total, sizeof(int));
    cudaMemset(total, 0, sizeof(int));
    for (int i = 0; i < 6 * 32; i++) host[i] = i;
    cudaStream_t copy, work;
    cudaStreamCreate(&copy);
    cudaStreamCreate(&work);
    cudaEvent_t filled, used[2];
    cudaEventCreate(&filled);
    for (auto& event : used) cudaEventCreate(&event);
    for (int c = 0; c < 6; c++) {
        int* buffer = buffers + c % 2 * 32;
        cudaStreamWaitEvent(copy, used[c % 2]);
        cudaMemcpyAsync(buffer, host + 32 * c, 128, cudaMemcpyHostToDevice, copy);
        cudaEventRecord(filled, copy);
        cudaStreamWaitEvent(work, filled);
        add<<<1, 32, 0, work>>>(buffer, total);
        cudaEventRecord(used[c % 2], work);
    }
    cudaMemcpy(&sum, total, sizeof sum, cudaMemcpyDeviceToHost);
    printf("%d\n", sum);
    cudaEventDestroy(filled);
    for (auto event : used) cudaEventDestroy(event);
    cudaStreamDestroy(copy);
    cudaStreamDestroy(work);
    cudaFree(buffers);
    cudaFree(total);
    cudaFreeHost(host);
}
