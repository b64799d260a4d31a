// expect: wrong-memory
#include <cstdio>
int main() {
    int* device;
    cudaMalloc(&device, 128); // allocated
    device += 8;
    cudaFree(device); // here
    printf("done\n");
}
