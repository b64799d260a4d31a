// expect: bad-copy
#include <cstdio>
int main() {
    int host[8] = {1, 2, 3}, *device = nullptr;
    cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice); // here
    printf("done\n");
}
