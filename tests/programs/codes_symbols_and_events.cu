// expect: clean
#include <cstdio>
#define CHECK(call) show(#call, call)
void show(const char* call, cudaError_t result) {
    printf("%s: %s, then %s\n", call, cudaGetErrorName(result), cudaGetErrorName(cudaGetLastError()));
}
__device__ int table[4];
int ordinary[4];
int main() {
    int host[8] = {};
    void* address;
    CHECK(cudaMemcpyToSymbol(ordinary, host, 4));
    CHECK(cudaMemcpyToSymbol("table", host, 4));
    CHECK(cudaGetSymbolAddress(&address, ordinary));
    CHECK(cudaMemcpyToSymbol(table, host, 32));
    CHECK(cudaMemcpyFromSymbol(host, table, 8, 12));
    CHECK(cudaMemcpyToSymbol(table, host, 4, 0, cudaMemcpyDeviceToHost));
    float ms;
    cudaEvent_t timed, never, untimed;
    cudaEventCreate(&timed);
    cudaEventCreate(&never);
    CHECK(cudaEventCreateWithFlags(&untimed, 0x80));
    cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
    cudaEventRecord(timed);
    cudaEventRecord(untimed);
    cudaDeviceSynchronize();
    CHECK(cudaEventQuery(never));
    CHECK(cudaEventSynchronize(never));
    CHECK(cudaStreamWaitEvent(0, never));
    CHECK(cudaEventElapsedTime(&ms, timed, never));
    CHECK(cudaEventElapsedTime(&ms, timed, untimed));
    CHECK(cudaEventElapsedTime(nullptr, timed, timed));
    CHECK(cudaEventRecord(nullptr));
    cudaEventDestroy(timed);
    cudaEventDestroy(never);
    cudaEventDestroy(untimed);
}
