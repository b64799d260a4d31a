// expect: use-after-free
#include <cstdio>
int main() {
    int* x;
    cudaMallocHost(&x, 128); // allocated
    cudaFreeHost(x);
    x[3] = 7; // here
    printf("done\n");
}
