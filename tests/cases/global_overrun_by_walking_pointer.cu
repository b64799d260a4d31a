// launch: total --grid 1 --block 1 -- iota:16 empty:1 16
// expect: out-of-bounds
__global__ void total(const int* in, int* out, int n) {
    int sum = 0;
    for (const int* p = in; p <= in + n; p++) sum += *p; // here
    *out = sum;
}
// advice: use < in place of <=
// mend: p <= in => p < in
