// launch: k --grid 1 --block 32 -- rand:128 empty:32
// expect: clean
#include <helper_math.h>
__global__ void k(const float4* p,float* o){float3 a=make_float3(p[threadIdx.x]); a=a*2.f+a; o[threadIdx.x]=dot(a,a)+clamp(a.x,0.f,1.f);
 float4 v=p[threadIdx.x];
 assert(fabsf(o[threadIdx.x]-9*(v.x*v.x+v.y*v.y+v.z*v.z)-fminf(3*v.x,1))<1e-4f);}
