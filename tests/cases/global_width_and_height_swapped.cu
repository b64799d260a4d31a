// launch: shade --grid 1,2 --block 8,8 -- empty:60 5 12
// expect: out-of-bounds
__global__ void shade(float* image, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) image[y * height + x] = x + y; // here
}
// advice: check how it is computed
// mend: y * height => y * width
