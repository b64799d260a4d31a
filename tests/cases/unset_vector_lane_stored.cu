// launch: colour --grid 1 --block 8 -- empty:32
// expect: uninitialised
__global__ void colour(float* out) {
    float4 pixel; // here
    pixel.x = pixel.y = pixel.z = threadIdx.x;
    reinterpret_cast<float4*>(out)[threadIdx.x] = pixel; // here
}
// advice: with = {}
// mend: float4 pixel; => float4 pixel = {};
