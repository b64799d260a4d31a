// launch: stage --grid 1 --block 5,4 -- empty:20 0
// expect: out-of-bounds
#define AT(y, x) stages[which][y][x]
__global__ void stage(int* out, int which) {
    __shared__ char stages[2][3][5];
    AT(threadIdx.y, threadIdx.x) = 1; // here
    out[threadIdx.y * 5 + threadIdx.x] = AT(threadIdx.y, threadIdx.x);
}
// advice: this one ends at 2
// mend: [2][3][5] => [2][4][5]
