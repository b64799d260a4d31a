// expect: race
#include <cstdio>
__managed__ int answer;
__global__ void compute() { answer = 42; } // here
int main() {
    compute<<<1, 1>>>(); // here
    printf("%d\n", answer); // here
    cudaDeviceSynchronize();
}
