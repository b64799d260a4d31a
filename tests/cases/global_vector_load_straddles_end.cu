// launch: sum4 --grid 1 --block 8 -- iota:30 empty:8 30
// expect: out-of-bounds
__global__ void sum4(const float* in, float* out, int n) {
    int t = threadIdx.x;
    if (4 * t >= n) return;
    float4 v = reinterpret_cast<const float4*>(in)[t]; // here
    out[t] = v.x + v.y + v.z + v.w;
}
// advice: move the last elements one at a time
// mend: float4 v = => if (4 * t + 4 > n) { out[t] = in[4 * t] + in[4 * t + 1]; return; } float4 v =
