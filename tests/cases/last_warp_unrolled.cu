// launch: total --grid 1 --block 64 -- iota:64 empty:1
// expect: race
__global__ void total(const int* v, int* sum) {
    __shared__ int part[64];
    const int t = threadIdx.x;
    part[t] = v[t];
    __syncthreads();
    if (t < 32) {
        part[t] += part[t + 32]; // here
        part[t] += part[t + 16]; // here
        part[t] += part[t + 8];
        part[t] += part[t + 4];
        part[t] += part[t + 2];
        part[t] += part[t + 1];
    }
    if (t == 0) *sum = part[0];
}
// advice: In each such step, read into a variable, call __syncwarp()
// mend: const int t = threadIdx.x; => const int t = threadIdx.x; int other;
// mend: part[t] += part[t + 32]; => other = part[t + 32]; __syncwarp(); part[t] += other; __syncwarp();
// mend: part[t] += part[t + 16]; => other = part[t + 16]; __syncwarp(); part[t] += other; __syncwarp();
// mend: part[t] += part[t + 8]; => other = part[t + 8]; __syncwarp(); part[t] += other; __syncwarp();
// mend: part[t] += part[t + 4]; => other = part[t + 4]; __syncwarp(); part[t] += other; __syncwarp();
// mend: part[t] += part[t + 2]; => other = part[t + 2]; __syncwarp(); part[t] += other; __syncwarp();
// mend: part[t] += part[t + 1]; => other = part[t + 1]; __syncwarp(); part[t] += other; __syncwarp();
// result: arg1 = 2016
