// launch: count --grid 1 --block 1 -- zeros:1 empty:1 400000
// expect: clean
// result: arg1 = 400000
// For a long time only `rounds` changes, and it reaches the loop's condition only through memory.
__global__ void count(volatile int* flag, int* out, int most) {
    int rounds = 0;
    while (*flag == 0) *flag = ++rounds >= most;
    *out = rounds;
}
