// expect: clean
#include <cstdio>
__global__ void add_row(char* base, size_t pitch) { ((int*)(base + threadIdx.y * pitch))[threadIdx.x] += 100 * threadIdx.y; }
int main() {
    int host[3][5];
    for (int i = 0; i < 15; i++) host[i / 5][i % 5] = i;
    char *a, *b;
    size_t pitch_a, pitch_b, row = sizeof host[0];
    cudaMallocPitch(&a, &pitch_a, row, 3);
    cudaMallocPitch(&b, &pitch_b, row, 3);
    cudaMemcpy2D(a, pitch_a, host, row, row, 3, cudaMemcpyHostToDevice);
    add_row<<<1, dim3(5, 3)>>>(a, pitch_a);
    cudaMemset2D(b, pitch_b, 0xff, row, 3);
    cudaMemset2DAsync(b, pitch_b, 0, row, 1);
    cudaMemcpy2DAsync(b + sizeof(int), pitch_b, a, pitch_a, 3 * sizeof(int), 3, cudaMemcpyDeviceToDevice);
    cudaMemcpy2D(host, row, b, pitch_b, row, 3, cudaMemcpyDeviceToHost);
    for (auto& r : host) printf("%d %d %d %d %d\n", r[0], r[1], r[2], r[3], r[4]);
    cudaFree(a);
    cudaFree(b);
}
