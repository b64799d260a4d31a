// expect: clean
#include <cstdio>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/transform.h>
struct Square { __host__ __device__ int operator()(int x) const { return x * x; } };
struct Odd { __host__ __device__ bool operator()(int x) const { return x % 2; } };
int main() {
    thrust::device_vector<int> x(301), odd(301);
    thrust::sequence(x.begin(), x.end());
    thrust::transform(x.begin(), x.end(), x.begin(), Square());
    int kept = thrust::copy_if(x.begin(), x.end(), odd.begin(), Odd()) - odd.begin();
    thrust::inclusive_scan(x.begin(), x.end(), x.begin());
    printf("%d %d, kept %d up to %d\n", (int)x[3], (int)x[300], kept, (int)odd[kept - 1]);
}
