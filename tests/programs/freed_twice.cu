// expect: use-after-free
#include <cstdio>
int main() {
    int *x, *y;
    cudaMalloc(&x, 128); // allocated
    cudaMalloc(&y, 128);
    cudaFree(x);
    cudaFree(x); // here
    printf("done\n");
}
