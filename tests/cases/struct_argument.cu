// launch: line --grid 1 --block 8 -- {1.5,3} empty:8
// expect: clean
// result: arg1 = 3 4.5 6 7.5 9 10.5 12 13.5
struct Line { float slope; int offset; };
__global__ void line(Line l, float* out) {
    assert(l.slope == 1.5f && l.offset == 3);
    out[threadIdx.x] = l.slope * threadIdx.x + l.offset;
}
