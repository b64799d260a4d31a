// expect: clean
#include <cstdio>
#include <cub/device/device_radix_sort.cuh>
int main() {
    const int n = 10007;
    int *in, *out, misplaced = 0;
    cudaMallocManaged(&in, n * sizeof(int));
    cudaMallocManaged(&out, n * sizeof(int));
    for (int i = 0; i < n; i++) in[i] = i * 7919 % n - 5000;
    size_t bytes = 0;
    cub::DeviceRadixSort::SortKeys(nullptr, bytes, in, out, n);
    void* scratch;
    cudaMalloc(&scratch, bytes);
    cub::DeviceRadixSort::SortKeys(scratch, bytes, in, out, n);
    cudaDeviceSynchronize();
    for (int i = 0; i < n; i++) misplaced += out[i] != i - 5000;
    printf("%d %d, misplaced %d\n", out[0], out[n - 1], misplaced);
    cudaFree(scratch);
    cudaFree(in);
    cudaFree(out);
}
