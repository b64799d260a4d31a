// expect: clean
#include <cstdio>
void show(const char* name, void* pointer) {
    cudaPointerAttributes a = {};
    const char* result = cudaGetErrorName(cudaPointerGetAttributes(&a, pointer));
    printf("%s: %s, then %s; type %d, device %d, host pointer %d\n", name, result, cudaGetErrorName(cudaGetLastError()),
           a.type, a.device, a.hostPointer != nullptr);
}
__device__ int table[4];
int main() {
    char stack[8], *device, *pinned, *managed;
    void* symbol;
    cudaMalloc(&device, 64);
    cudaMallocHost(&pinned, 64);
    cudaMallocManaged(&managed, 64);
    cudaGetSymbolAddress(&symbol, table);
    show("device", device);
    show("interior", device + 9);
    show("pinned", pinned);
    show("managed", managed);
    show("symbol", symbol);
    show("stack", stack);
    show("null", nullptr);
    cudaFree(device);
    cudaFreeHost(pinned);
    cudaFree(managed);
}
