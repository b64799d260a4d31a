// launch: edge --grid 1 --block 3 -- empty:3
// expect: out-of-bounds
__constant__ short weights[4][3] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
__global__ void edge(int* out) {
    out[threadIdx.x] = weights[threadIdx.x][3]; // here
}
// advice: make that dimension of `weights` larger
// mend: [4][3] => [4][4]
