// expect: clean
#include <cstdio>
#include <cstdlib>
#include <vector>
int table[25];
int main() {
    const size_t bytes = 25 * sizeof(int);
    int stack[25], *heap = (int*)malloc(bytes), *array = new int[25], *a, *b;
    std::vector<int> vector(25);
    for (int i = 0; i < 25; i++) table[i] = 3 * i + 1;
    cudaMalloc(&a, bytes);
    cudaMalloc(&b, bytes);
    cudaMemcpy(a, table, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(b, a, bytes, cudaMemcpyDeviceToDevice);
    cudaMemset(b + 23, 0xff, 2 * sizeof(int));
    cudaMemcpy(stack, b, bytes, cudaMemcpyDeviceToHost);
    cudaMemcpy(heap, stack, bytes, cudaMemcpyHostToHost);
    cudaMemcpy(array, a, bytes, cudaMemcpyDefault);
    cudaMemcpy(vector.data() + 20, a, 5 * sizeof(int), cudaMemcpyDefault);
    for (int i = 19; i < 25; i++) printf("%d %d %d %d\n", stack[i], heap[i], array[i], vector[i]);
    cudaFree(a);
    cudaFree(b);
    free(heap);
    delete[] array;
}
