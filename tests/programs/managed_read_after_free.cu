// expect: use-after-free
#include <cstdio>
int main() {
    int* x;
    cudaMallocManaged(&x, 128); // allocated
    x[3] = 7;
    cudaFree(x);
    printf("%d\n", x[3]); // here
}
