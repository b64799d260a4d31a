// launch: table --grid 1 --block 2 -- empty:2
// expect: out-of-bounds
__global__ void table(int* out) {
    int products[3][5] = {};
    for (int row = 0; row < 2; row++)
        for (int col = 0; col <= 5; col++) products[row][col] = row * col; // here
    out[threadIdx.x] = products[threadIdx.x][4];
}
// advice: use < in place of <=
// mend: col <= 5 => col < 5
