// launch: pick --grid 1 --block 32 -- iota:32 empty:32
// expect: out-of-bounds
__global__ void pick(const int* in, int* out) {
    const int* found = nullptr;
    if (in[threadIdx.x] < 31) found = &in[threadIdx.x];
    out[threadIdx.x] = *found; // here
}
// advice: test the pointer against nullptr
// mend: out[threadIdx.x] = => if (found != nullptr) out[threadIdx.x] =
