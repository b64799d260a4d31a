// expect: clean
// The operating system reads and writes one half of a buffer while the device works on the other.
#include <cstdio>
__global__ void twice(int* x) { x[threadIdx.x] *= 2; }
int main() {
    int* x;
    cudaMallocHost(&x, 16 * sizeof(int));
    for (int i = 0; i < 16; i++) x[i] = i + 1;
    FILE* file = tmpfile();
    setvbuf(file, nullptr, _IONBF, 0);
    twice<<<1, 8>>>(x);
    printf("wrote %zu\n", fwrite(x + 8, sizeof(int), 4, file));
    rewind(file);
    printf("read %zu\n", fread(x + 12, sizeof(int), 4, file));
    cudaDeviceSynchronize();
    printf("%d %d %d\n", x[7], x[12], x[15]);
    fclose(file);
    cudaFreeHost(x);
}
