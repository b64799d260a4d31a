// launch: k --grid 1 --block 32 -- rand:256 empty:256 zeros:2
// expect: clean
#include <cuda_fp16.h>
__global__ void k(half* x,half* o,half* sum){half a[8],b[8];int t=threadIdx.x;*(float4*)a=*(float4*)(x+t*8);
 for(int i=0;i<8;i+=2)*(half2*)(b+i)=__hfma2(h2exp(*(half2*)(a+i)),__float2half2_rn(2),h2sqrt(*(half2*)(a+i)));
 *(float4*)(o+t*8)=*(float4*)b; atomicAdd(sum+(t&1),hlog(a[0]+half(1)));
 __syncthreads();
 // A half has 11 bits, and the order of the 16 additions is free.
 for(int i=t*8;i<t*8+8;i++)assert(fabsf(float(o[i])-2*expf(float(x[i]))-sqrtf(float(x[i])))<0.02f);
 float logs=0;
 for(int u=t&1;u<32;u+=2)logs+=logf(float(x[u*8])+1);
 assert(fabsf(float(sum[t&1])-logs)<0.1f);}
