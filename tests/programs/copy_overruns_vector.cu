// expect: bad-copy
#include <cstdio>
#include <vector>
int main() {
    std::vector<int> host(100);
    int* device;
    cudaMalloc(&device, 128 * sizeof(int));
    cudaMemset(device, 0, 128 * sizeof(int));
    cudaMemcpy(host.data(), device, 128 * sizeof(int), cudaMemcpyDeviceToHost); // here
    printf("%d\n", host[0]);
}
