// launch: table --grid 1 --block 1 -- zeros:256
// expect: endless-loop
__global__ void table(volatile int* out) {
    for (unsigned char k = 0; k < 256; k++) out[k] = k; // here
}
// advice: use an int
// mend: unsigned char k => int k
