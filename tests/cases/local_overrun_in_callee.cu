// launch: digits --grid 1 --block 4 -- empty:4 12345
// expect: out-of-bounds
__device__ int split(int value, char* digit) {
    int count = 0;
    for (; value > 0; value /= 10) digit[count++] = value % 10; // here
    return count;
}
__global__ void digits(int* out, int value) {
    char digit[4];
    int spare[4] = {1, 2, 3, 4};
    int count = split(value, digit); // here
    out[threadIdx.x] = count + digit[0] + spare[threadIdx.x];
}
// advice: make `digit` larger
// mend: char digit[4] => char digit[5]
