// launch: k --grid 1 --block 32 -- rand:32
// expect: clean
#include <cmath>
#include <algorithm>
#include <cstring>
__global__ void k(float* o){float x=o[threadIdx.x]; o[threadIdx.x]=std::log1p(x)+std::expm1(x)+std::sinh(x)+std::cosh(x)+std::copysign(x,x)+std::erfc(x)+std::lround(x)+std::rint(x)+std::expf(x)+std::sqrtf(x);
 double d=x, wanted=log(1+d)+3*exp(d)+d-erf(d)+(d>=0.5)+(d>0.5)+sqrt(d); // x is in [0, 1)
 std::memcpy(&x,o+threadIdx.x,4);
 assert(fabs(x/wanted-1)<1e-5);}
