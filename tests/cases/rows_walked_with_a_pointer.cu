// launch: walk --grid 1 --block 16 -- empty:16 1
// expect: clean
// result: arg0 = 120*16
// Each of these leaves a row on purpose, and none has a subscript beyond its own dimension.
#define FROM_ROW(y) (&tile[y][0])
__device__ int at(const int* start, int k) { return start[k]; }
__global__ void walk(int* out, int y) {
    __shared__ __align__(16) int tile[4][8];
    const int t = threadIdx.x;
    (&tile[0][0])[t] = 1;
    ((int*)tile)[t + 16] = 1;
    __syncthreads();
    int* flat = &tile[0][0];
    int* row = tile[y];
    int* end = &tile[y][8];
    int sum = flat[t] + tile[0][1] + row[t] + row[9] + end[-1];
    sum += (&tile[y][0])[t] + (&tile[2][0])[t];
    sum += FROM_ROW(y)[t];
    sum += reinterpret_cast<int*>(tile[y])[t];
    sum += reinterpret_cast<int(*)[16]>(tile)[y][t];
    sum += reinterpret_cast<int4*>(&tile[y][0])[t % 4].w;
    sum += at(tile[y], t) + at(&tile[y][2], t);
    __syncthreads();
    sum += atomicAdd(&tile[y][0] + t, 0) + atomicAdd(row + t, 0);
    out[t] = sum * 8;
}
