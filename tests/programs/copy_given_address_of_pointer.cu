// expect: bad-copy
#include <cstdio>
int main() {
    int host[32] = {1, 2, 3}, *d_x;
    cudaMalloc(&d_x, sizeof host);
    cudaMemcpy(&d_x, host, sizeof host, cudaMemcpyHostToDevice); // here
    printf("done\n");
}
