// expect: clean
#include <cstdio>
int main() {
    const int codes[] = {0, 1, 2, 3, 4, 9, 12, 13, 17, 21, 35, 98, 100, 101, 209, 217, 400, 600,
                         700, 701, 702, 710, 712, 713, 716, 719, 720, 801, 999, 1001};
    for (int code : codes) {
        cudaError_t error = (cudaError_t)code;
        printf("%d %s: %s\n", code, cudaGetErrorName(error), cudaGetErrorString(error));
    }
}
