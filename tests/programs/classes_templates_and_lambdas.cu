// expect: clean
#include <cstdio>
template <class T> struct Buffer {
    T* data;
    explicit Buffer(int n) { cudaMallocManaged(&data, n * sizeof(T)); }
    Buffer(const Buffer&) = delete;
    ~Buffer() { cudaFree(data); }
};
Buffer<double> global(10);
template <class F> __global__ void each(F f) { f(threadIdx.x); }
struct Halve {
    const int* in;
    double* out;
    __device__ void operator()(int i) const {
        auto half = [](auto x) { return x / 2.0; };
        out[i] = half(in[i]);
    }
};
int main() {
    Buffer<int> local(10);
    auto square = [&](int i) { local.data[i] = i * i; };
    for (int i = 0; i < 10; i++) square(i);
    each<<<1, 10>>>(Halve{local.data, global.data});
    cudaDeviceSynchronize();
    printf("%g %g\n", global.data[1], global.data[9]);
}
