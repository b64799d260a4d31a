// expect: clean
#include <cstdio>
__global__ void add_depth(cudaPitchedPtr p) {
    char* row = (char*)p.ptr + (threadIdx.z * p.ysize + threadIdx.y) * p.pitch;
    ((int*)row)[threadIdx.x] += 100 * (threadIdx.z + 1);
}
int main() {
    int host[2][3][5];
    for (int i = 0; i < 30; i++) host[i / 15][i / 5 % 3][i % 5] = i;
    cudaExtent extent = make_cudaExtent(5 * sizeof(int), 3, 2);
    cudaPitchedPtr device, plain = make_cudaPitchedPtr(host, 5 * sizeof(int), 5, 3);
    cudaMalloc3D(&device, extent);
    cudaMemset3D(device, 0, extent);
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = plain;
    copy.dstPtr = device;
    copy.dstPos = make_cudaPos(sizeof(int), 1, 0);
    copy.extent = make_cudaExtent(4 * sizeof(int), 2, 2);
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
    add_depth<<<1, dim3(5, 3, 2)>>>(device);
    cudaMemcpy3DParms back = {};
    back.srcPtr = device;
    back.dstPtr = plain;
    back.extent = extent;
    back.kind = cudaMemcpyDeviceToHost;
    cudaMemcpy3D(&back);
    for (auto& slice : host)
        for (auto& r : slice) printf("%d %d %d %d %d\n", r[0], r[1], r[2], r[3], r[4]);
    cudaFree(device.ptr);
}
