// expect: bad-copy
// says: weights
#include <cstdio>
__constant__ float weights[9];
int main() {
    float host[25] = {1, 2, 3};
    cudaMemcpyToSymbol(weights, host, sizeof host); // here
    printf("done\n");
}
