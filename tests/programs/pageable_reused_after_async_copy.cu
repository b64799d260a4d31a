// expect: clean
// A copy from ordinary memory has read its source by the time that the call returns.
#include <cstdio>
int main() {
    int chunk[8], all[24], *device;
    cudaMalloc(&device, sizeof all);
    for (int c = 0; c < 3; c++) {
        for (int i = 0; i < 8; i++) chunk[i] = 100 * c + i;
        cudaMemcpyAsync(device + 8 * c, chunk, sizeof chunk, cudaMemcpyHostToDevice);
    }
    cudaMemcpy(all, device, sizeof all, cudaMemcpyDeviceToHost);
    printf("%d %d %d\n", all[7], all[15], all[23]);
    cudaFree(device);
}
