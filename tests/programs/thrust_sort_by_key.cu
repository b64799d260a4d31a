// expect: clean
#include <cstdio>
#include <vector>
#include <thrust/device_vector.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
int main() {
    std::vector<int> host(101);
    for (int i = 0; i < 101; i++) host[i] = i * 37 % 101;
    thrust::device_vector<int> keys(host.begin(), host.end()), values(101);
    thrust::sequence(values.begin(), values.end());
    thrust::sort_by_key(keys.begin(), keys.end(), values.begin());
    for (int i = 1; i < 101; i += 33) printf("%d %d\n", (int)keys[i], (int)values[i]);
}
