// launch: smooth --grid 2 --block 32 -- iota:66 zeros:66
// expect: race
// The first race is within a block, but a barrier would not mend the others.
__global__ void smooth(float* data, float* spare) {
    int i = blockIdx.x * 32 + threadIdx.x + 1;
    data[i] = data[i - 1] * data[i + 1]; // here
}
// advice: read from one buffer and write to another
// mend: data[i] = => spare[i] =
