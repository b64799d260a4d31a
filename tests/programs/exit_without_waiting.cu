// expect: clean
// note: unfinished
#include <cstdio>
__device__ int result;
__global__ void answer() { result = 42; }
int main() {
    answer<<<1, 1>>>();
    printf("%s\n", cudaGetErrorName(cudaGetLastError()));
}
