// expect: wrong-output
// The last elements get no block.
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(call) check((call), __LINE__)
void check(cudaError_t status, int line) {
    if (status == cudaSuccess) return;
    fprintf(stderr, "line %d: %s\n", line, cudaGetErrorString(status));
    exit(1);
}

// Launch with at least n threads in all.
__global__ void add_index(int* values, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) values[i] += i + 1;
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
    std::vector<int> values(n);
    for (int i = 0; i < n; i++) values[i] = 5 * i + 3;

    int* d_values;
    CHECK(cudaMalloc(&d_values, bytes));
    CHECK(cudaMemcpy(d_values, values.data(), bytes, cudaMemcpyHostToDevice));
    add_index<<<n / 256, 256>>>(d_values, n);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(values.data(), d_values, bytes, cudaMemcpyDeviceToHost));

    report(values.data(), n);
    CHECK(cudaFree(d_values));
}
