// launch: weigh --grid 1 --block 8 -- iota:8 empty:8
// expect: out-of-bounds
__constant__ float weights[3] = {0.25f, 0.5f, 0.25f};
__constant__ float biases[4] = {1, 2, 3, 4};
__global__ void weigh(const float* in, float* out) {
    float sum = biases[threadIdx.x % 4];
    for (int k = 0; k <= 3; k++) sum += weights[k] * in[threadIdx.x]; // here
    out[threadIdx.x] = sum;
}
// advice: use < in place of <=
// mend: k <= 3 => k < 3
