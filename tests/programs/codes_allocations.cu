// expect: clean
#include <cstdio>
#include <cstdlib>
#define CHECK(call) show(#call, call)
void show(const char* call, cudaError_t result) {
    printf("%s: %s, then %s\n", call, cudaGetErrorName(result), cudaGetErrorName(cudaGetLastError()));
}
int main() {
    char *device, *pinned, *plain = (char*)malloc(64), *empty = plain;
    CHECK(cudaMalloc(&empty, 0));
    printf("null: %d\n", empty == nullptr);
    CHECK(cudaMallocHost(&empty, 0));
    CHECK(cudaMallocManaged(&empty, 0));
    CHECK(cudaMalloc((void**)nullptr, 4));
    CHECK(cudaMalloc(&device, 256));
    CHECK(cudaMallocHost(&pinned, 256));
    CHECK(cudaFree(plain));
    CHECK(cudaFree(device + 16));
    CHECK(cudaFreeHost(device));
    CHECK(cudaFreeHost(plain));
    CHECK(cudaFreeHost(nullptr));
    CHECK(cudaHostUnregister(plain));
    CHECK(cudaHostGetDevicePointer(&empty, plain, 0));
    CHECK(cudaFree(pinned));
    CHECK(cudaFreeHost(pinned));
    CHECK(cudaFreeHost(pinned));
    CHECK(cudaFree(device));
    CHECK(cudaFree(device));
    free(plain);
}
