// launch: wait --grid 1 --block 64 -- zeros:1
// expect: endless-loop
__global__ void wait(int* flag) {
    if (threadIdx.x == 0)
        while (atomicAdd(flag, 0) == 0) {} // here
    __syncthreads();
    if (threadIdx.x == 40) atomicExch(flag, 1);
}
// advice: before any barrier
// mend: if (threadIdx.x == 40) atomicExch(flag, 1); =>
// mend: __syncthreads(); => if (threadIdx.x == 40) atomicExch(flag, 1); __syncthreads();
