// launch: rows --grid 1 --block 4 -- empty:4
// expect: misaligned
__global__ void rows(float* out) {
    __shared__ __align__(16) float tile[4][9];
    for (int k = 0; k < 9; k++) tile[threadIdx.x][k] = k;
    float4 v = *reinterpret_cast<float4*>(tile[threadIdx.x]); // here
    out[threadIdx.x] = v.x + v.w;
}
// advice: make each row a multiple of 16 bytes long
// mend: [4][9] => [4][12]
