// expect: bad-copy
// says: table
#include <cstdio>
__device__ int table[32];
int main() {
    int host[32] = {1, 2, 3};
    cudaMemcpy(table, host, sizeof host, cudaMemcpyHostToDevice); // here
    printf("done\n");
}
