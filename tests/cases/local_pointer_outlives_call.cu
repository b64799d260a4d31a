// launch: keep --grid 1 --block 1 -- empty:1 2
// expect: out-of-bounds
__device__ __noinline__ void squares(int** result) {
    int table[4];
    for (int k = 0; k < 4; k++) table[k] = k * k;
    *result = table;
}
__global__ void keep(int* out, int k) {
    int* table;
    squares(&table);
    *out = table[k]; // here
}
// advice: let the caller own the array
// mend: int table[4]; => int* table = *result;
// mend: int* table; => int own[4], *table = own;
