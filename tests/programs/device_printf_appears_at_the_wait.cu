// expect: clean
#include <cstdio>
__global__ void speak(int round) { printf("device %d: %5.2f %#x %s %c %lld\n", round, 1.5 * threadIdx.x, 255, "text", 'z', 1LL << 40); }
int main() {
    for (int round = 0; round < 2; round++) {
        printf("before the launch\n");
        speak<<<1, 2>>>(round);
        printf("after the launch\n");
        cudaDeviceSynchronize();
        printf("after the wait\n");
    }
}
