// expect: clean
#include <cstdio>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
int main() {
    const int n = 10007;
    int *in, *out;
    cudaMallocManaged(&in, n * sizeof(int));
    cudaMallocManaged(&out, (n + 1) * sizeof(int));
    for (int i = 0; i < n; i++) in[i] = i % 97;
    size_t reduce_bytes = 0, scan_bytes = 0;
    cub::DeviceReduce::Sum(nullptr, reduce_bytes, in, out + n, n);
    cub::DeviceScan::ExclusiveSum(nullptr, scan_bytes, in, out, n);
    void* scratch;
    cudaMalloc(&scratch, reduce_bytes + scan_bytes);
    cub::DeviceReduce::Sum(scratch, reduce_bytes, in, out + n, n);
    cub::DeviceScan::ExclusiveSum(scratch, scan_bytes, in, out, n);
    cudaDeviceSynchronize();
    printf("%d %d, total %d\n", out[5], out[n - 1], out[n]);
    cudaFree(scratch);
    cudaFree(in);
    cudaFree(out);
}
