// expect: wrong-memory
// Mends the input, but the host still reads device memory.
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(call) check((call), __LINE__)
void check(cudaError_t status, int line) {
    if (status == cudaSuccess) return;
    fprintf(stderr, "line %d: %s\n", line, cudaGetErrorString(status));
    exit(1);
}

struct Array {
    const int* values;
    int n;
};

// Launch with at least in.n threads in all.
__global__ void reverse(Array in, int* out) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < in.n) out[i] = in.values[in.n - 1 - i];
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
    std::vector<int> in(n);
    for (int i = 0; i < n; i++) in[i] = 11 * i + 4;

    int *d_in, *d_out;
    CHECK(cudaMalloc(&d_in, bytes));
    CHECK(cudaMalloc(&d_out, bytes));
    CHECK(cudaMemcpy(d_in, in.data(), bytes, cudaMemcpyHostToDevice));
    const Array array = {d_in, n};
    reverse<<<(n + 255) / 256, 256>>>(array, d_out);
    CHECK(cudaGetLastError());

    CHECK(cudaDeviceSynchronize());
    report(d_out, n);
    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));
}
