// expect: clean
#include <cstdio>
#include <vector>
#include <thread>
__global__ void sum(int* total, int step) { atomicAdd(total, step * threadIdx.x); }
void work(int step, int* result) {
    int* total;
    cudaMalloc(&total, sizeof(int));
    cudaMemsetAsync(total, 0, sizeof(int), cudaStreamPerThread);
    sum<<<1, 50, 0, cudaStreamPerThread>>>(total, step);
    cudaMemcpyAsync(result, total, sizeof(int), cudaMemcpyDeviceToHost, cudaStreamPerThread);
    cudaStreamSynchronize(cudaStreamPerThread);
    cudaFree(total);
}
int main() {
    int results[4];
    std::vector<std::thread> threads;
    for (int t = 0; t < 4; t++) threads.emplace_back(work, t + 1, results + t);
    for (auto& thread : threads) thread.join();
    for (int result : results) printf("%d\n", result);
}
