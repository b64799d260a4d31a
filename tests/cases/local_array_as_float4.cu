// launch: k --grid 1 --block 32 -- iota:128 empty:128
// expect: clean
// result: arg1 = 0..127
__global__ void k(float* x,float* o){ int t=threadIdx.x;
 float q[3]={1};
 float r[4];
 *(float4*)r=((float4*)x)[t];
 for(int i=0;i<4;i++)r[i]*=q[0];
 ((float4*)o)[t]=*(float4*)r;}
