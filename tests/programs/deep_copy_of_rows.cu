// expect: clean
#include <cstdio>
struct Table { int width; int** rows; };
__global__ void twice(Table* table) {
    for (int i = 0; i < table->width; i++) table->rows[threadIdx.x][i] *= 2;
}
int main() {
    int host[3][2] = {{1, 2}, {3, 4}, {5, 6}}, *rows[3];
    for (int r = 0; r < 3; r++) {
        cudaMalloc(&rows[r], sizeof host[r]);
        cudaMemcpy(rows[r], host[r], sizeof host[r], cudaMemcpyHostToDevice);
    }
    Table table = {2, nullptr}, *device;
    cudaMalloc(&table.rows, sizeof rows);
    cudaMemcpy(table.rows, rows, sizeof rows, cudaMemcpyHostToDevice);
    cudaMalloc(&device, sizeof table);
    cudaMemcpy(device, &table, sizeof table, cudaMemcpyHostToDevice);
    twice<<<1, 3>>>(device);
    for (int r = 0; r < 3; r++) {
        cudaMemcpy(host[r], rows[r], sizeof host[r], cudaMemcpyDeviceToHost);
        printf("%d %d\n", host[r][0], host[r][1]);
        cudaFree(rows[r]);
    }
    cudaFree(table.rows);
    cudaFree(device);
}
