// expect: clean
#include <cstdio>
#define CHECK(call) show(#call, call)
void show(const char* call, cudaError_t result) {
    printf("%s: %s, then %s\n", call, cudaGetErrorName(result), cudaGetErrorName(cudaGetLastError()));
}
__global__ void nothing() {}
__global__ void __launch_bounds__(128) bounded() {}
cudaError_t launch(dim3 grid, dim3 block, size_t shared = 0, void (*kernel)() = nothing) {
    kernel<<<grid, block, shared>>>();
    return cudaPeekAtLastError();
}
int main() {
    CHECK(launch(0, 1));
    CHECK(launch(1, 0));
    CHECK(launch(1, 1025));
    CHECK(launch(1, dim3(33, 32)));
    CHECK(launch(1, dim3(1, 1, 65)));
    CHECK(launch(1u << 31, 1));
    CHECK(launch(dim3(1, 65536), 1));
    CHECK(launch(dim3(1, 1, 65536), 1));
    CHECK(launch(1, 1, 48 * 1024));
    CHECK(launch(1, 1, 48 * 1024 + 1));
    CHECK(launch(1, 256, 0, bounded));
    CHECK(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
    CHECK(cudaLaunchKernel((void*)nothing, 1, 2048, nullptr, 0, 0));
    CHECK((launch(1, 2048), cudaDeviceSynchronize()));
}
