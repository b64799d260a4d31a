// expect: race
int main() {
    int *host, *device;
    cudaMallocHost(&host, 128); // allocated
    cudaMalloc(&device, 128);
    for (int i = 0; i < 32; i++) host[i] = i;
    cudaMemcpyAsync(device, host, 128, cudaMemcpyHostToDevice); // here
    host[5] = -1; // here
    cudaDeviceSynchronize();
}
