// launch: k --grid 1 --block 32 -- rand:32
// expect: clean
// result: arg0 = 1*32
#include <iostream>
#include <vector>
using namespace std;
using std::cout;
using Clock=std::chrono::high_resolution_clock;
const dim3 blk(16,16);
static std::mt19937 gen(42);
__global__ void k(float* a){a[threadIdx.x]=1;}
int main(){int n=1'000'000; auto s=R"(a } ")"; k<<<1,1>>>(0);}
