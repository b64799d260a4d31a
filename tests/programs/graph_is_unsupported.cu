// expect: unsupported
// says: cudaGraphCreate
#include <cstdio>
int main() {
    cudaGraph_t graph;
    cudaGraphCreate(&graph, 0);
    cudaGraphDestroy(graph);
    printf("done\n");
}
