// expect: assertion
// stdout: as the card
#include <cassert>
#include <cstdio>
#define CHECK(call) show(#call, call)
void show(const char* call, cudaError_t result) {
    printf("%s: %s, then %s\n", call, cudaGetErrorName(result), cudaGetErrorName(cudaGetLastError()));
}
__global__ void require_positive(int n) { assert(n > 0); } // here
int main() {
    int *x, *y, host;
    cudaMalloc(&x, 128);
    require_positive<<<1, 1>>>(-1); // here
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaPeekAtLastError());
    CHECK(cudaMalloc(&y, 128));
    CHECK(cudaMemset(x, 0, 128));
    CHECK(cudaMemcpy(&host, x, sizeof host, cudaMemcpyDeviceToHost));
    CHECK(cudaStreamQuery(0));
    CHECK(cudaGetDevice(&host));
    CHECK(cudaFree(x));
}
