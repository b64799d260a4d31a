// launch: unpack --grid 1 --block 8 -- iota:64 empty:8
// expect: misaligned
__global__ void unpack(const unsigned char* records, int* out) {
    out[threadIdx.x] = *reinterpret_cast<const int*>(records + 5 * threadIdx.x); // here
}
// advice: one element at a time
// mend: out[threadIdx.x] = *reinterpret_cast<const int*>(records + 5 * threadIdx.x) => memcpy(&out[threadIdx.x], records + 5 * threadIdx.x, 4)
