// expect: wrong-memory
#include <cstdio>
#include <cstdlib>
int main() {
    int* host = (int*)malloc(128);
    cudaFree(host); // here
    printf("done\n");
}
