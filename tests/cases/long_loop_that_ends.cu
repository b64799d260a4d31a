// launch: cycle --grid 1 --block 1 -- zeros:1 empty:1
// expect: clean
// result: arg0 = 100000
// result: arg1 = 100000
// The registers repeat on every trip. Only memory shows the progress.
__global__ void cycle(volatile int* counter, int* out) {
    while (*counter < 100000) *counter = *counter + 1;
    *out = *counter;
}
