// expect: wrong-memory
#include <cstdio>
int main() {
    int **rows, *row;
    cudaMalloc(&rows, 3 * sizeof(int*)); // allocated
    for (int r = 0; r < 3; r++) {
        cudaMalloc(&row, 8 * sizeof(int));
        rows[r] = row; // here
    }
    printf("done\n");
}
