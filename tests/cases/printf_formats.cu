// launch: show --grid 1 --block 2 -- iota:2 empty:2
// expect: clean
// prints: plain 100%
// prints: 0|    7|ff  |00AB|10|a|ab|      li|
// prints: -1|    7|ff  |00AB|10|b|ac|      li|
// prints: 0.000000|  +2.500|1.000000e-07|1e+10|0.5|-5000000000|18446744073709551615|-3|4
// prints: 1.000000|  +2.500|1.000000e-07|1e+10|0.5|-5000000000|18446744073709551615|-3|4
#include <stdio.h>
__global__ void show(const float* in, int* out) {
    int t = threadIdx.x;
    char word[4] = {'a', (char)('b' + t), 0};
    printf("plain 100%%\n");
    printf("%d|%5u|%-4x|%04X|%o|%c|%s|%8.2s|\n", -t, 7u, 255, 171, 8, 'a' + t, word, "literal");
    printf("%f|%+8.3f|%e|%g|%G|%lld|%llu|%hd|%lu\n", in[t], 2.5, 1e-7, 1e10, 0.5f, -5000000000LL, ~0ULL, (short)-3, sizeof t);
    out[t] = printf("%d %d\n", t, t); // a device's printf returns the number of arguments
    assert(out[t] == 2);
}
