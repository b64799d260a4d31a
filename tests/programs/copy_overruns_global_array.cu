// expect: bad-copy
#include <cstdio>
int table[16] = {1, 2, 3};
int main() {
    int* device;
    cudaMalloc(&device, 64 * sizeof(int));
    cudaMemcpy(device, table, 64 * sizeof(int), cudaMemcpyHostToDevice); // here
    printf("done\n");
}
