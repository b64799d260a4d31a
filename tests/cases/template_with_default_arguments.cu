// launch: k --grid 1 --block 32 -- rand:32
// expect: clean
// result: arg0 = 32*32
template<int B=32> __global__ void k(float* a){a[threadIdx.x]=B;}
