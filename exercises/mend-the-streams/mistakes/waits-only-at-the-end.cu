// expect: race
// The host waits for both streams, but nothing orders one after the other.
#include <cstdio>
#include <cstdlib>

#define CHECK(call) check((call), __LINE__)
void check(cudaError_t status, int line) {
    if (status == cudaSuccess) return;
    fprintf(stderr, "line %d: %s\n", line, cudaGetErrorString(status));
    exit(1);
}

// Launch both kernels with at least n threads in all.
__global__ void fill(int* x, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) x[i] = 13 * i + 6;
}

__global__ void add_next(const int* x, int* y, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = x[i] + x[(i + 1) % n];
}

// Leave this as it is. The checksum depends on every value and on its place.
void report(const int* values, int n) {
    long long checksum = 0;
    for (int i = 0; i < n; i++) checksum += (i % 7 + 1LL) * values[i];
    printf("first %d, middle %d, last %d\n", values[0], values[n / 2], values[n - 1]);
    printf("checksum %lld\n", checksum);
}

int main(int argc, char** argv) {
    const int n = argc > 1 ? atoi(argv[1]) : 5003;
    const size_t bytes = n * sizeof(int);
    const int blocks = (n + 255) / 256;
    int *d_x, *d_y, *y;
    CHECK(cudaMalloc(&d_x, bytes));
    CHECK(cudaMalloc(&d_y, bytes));
    CHECK(cudaMallocHost(&y, bytes));
    cudaStream_t first, second;
    CHECK(cudaStreamCreate(&first));
    CHECK(cudaStreamCreate(&second));

    fill<<<blocks, 256, 0, first>>>(d_x, n);
    CHECK(cudaGetLastError());
    add_next<<<blocks, 256, 0, second>>>(d_x, d_y, n);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpyAsync(y, d_y, bytes, cudaMemcpyDeviceToHost, second));
    CHECK(cudaDeviceSynchronize()); // report reads what the copy writes
    report(y, n);

    CHECK(cudaStreamDestroy(first));
    CHECK(cudaStreamDestroy(second));
    CHECK(cudaFree(d_x));
    CHECK(cudaFree(d_y));
    CHECK(cudaFreeHost(y));
}
