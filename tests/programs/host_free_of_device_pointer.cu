// expect: wrong-memory
#include <cstdio>
#include <cstdlib>
int main() {
    int* device;
    cudaMalloc(&device, 128); // allocated
    free(device); // here
    printf("done\n");
}
