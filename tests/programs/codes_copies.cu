// expect: clean
#include <cstdio>
#define CHECK(call) show(#call, call)
void show(const char* call, cudaError_t result) {
    printf("%s: %s, then %s\n", call, cudaGetErrorName(result), cudaGetErrorName(cudaGetLastError()));
}
int main() {
    char host[512] = {}, *device;
    cudaMalloc(&device, 256);
    CHECK(cudaMemset(device, 0, 256));
    CHECK(cudaMemcpy(device, host, 257, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(host, device + 128, 256, cudaMemcpyDeviceToHost));
    CHECK(cudaMemcpyAsync(device, host, 512, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(nullptr, host, 4, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(device, nullptr, 4, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(nullptr, device, 4, cudaMemcpyDeviceToHost));
    CHECK(cudaMemcpy(device, host, 4, (cudaMemcpyKind)7));
    CHECK(cudaMemcpy(device, host, 0, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy2D(device, 8, host, 16, 16, 2, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy2D(device, 16, host, 8, 16, 2, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy2D(device, 128, host, 16, 16, 3, cudaMemcpyHostToDevice));
    CHECK(cudaMemset(device, 0, 257));
    CHECK(cudaMemset(nullptr, 0, 4));
    CHECK(cudaMemset(nullptr, 0, 0));
    CHECK(cudaMemset(host, 0, 4));
    CHECK(cudaMemset2D(device, 8, 0, 16, 2));
    CHECK(cudaDeviceSynchronize());
    cudaFree(device);
}
