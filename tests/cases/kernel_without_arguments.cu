// launch: hello --grid 2 --block 2 --
// expect: clean
// prints: Hello from block 0, thread 0
// prints: Hello from block 0, thread 1
// prints: Hello from block 1, thread 0
// prints: Hello from block 1, thread 1
__managed__ int greeted;
static __global__ void hello() {
    printf("Hello from block %d, thread %d\n", blockIdx.x, threadIdx.x);
    int earlier = atomicAdd(&greeted, 1);
    assert(earlier >= 0 && earlier < 4 && atomicAdd(&greeted, 0) > earlier);
}
