// expect: wrong-memory
#include <cstdio>
#include <cstdlib>
struct List { int count; int* items; };
__global__ void twice(List* list) { list->items[threadIdx.x] *= 2; } // here
int main() {
    List host = {8, (int*)calloc(8, sizeof(int))}, *device;
    cudaMalloc(&device, sizeof(List));
    cudaMemcpy(device, &host, sizeof(List), cudaMemcpyHostToDevice);
    twice<<<1, 8>>>(device); // here
    cudaDeviceSynchronize();
    printf("done\n");
}
