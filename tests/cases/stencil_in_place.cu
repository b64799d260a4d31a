// launch: smooth --grid 1 --block 64 -- iota:66
// expect: race
__global__ void smooth(float* data) {
    int i = threadIdx.x + 1;
    data[i] = data[i - 1] * data[i + 1]; // here
}
// advice: read into a variable, call __syncthreads(), then write
// mend: data[i] = data[i - 1] * data[i + 1]; => float next = data[i - 1] * data[i + 1]; __syncthreads(); data[i] = next;
