// launch: table --grid 1 --block 8 -- iota:8 empty:8 8
// expect: endless-loop
__global__ void table(const float* in, float* out, int n) {
    float sum = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; i++) sum += in[j]; // here
    out[threadIdx.x] = sum;
}
// advice: move the loop's variable
// mend: j < n; i++ => j < n; j++
