// expect: unsupported
// says: cudaCreateTextureObject
#include <cstdio>
int main() {
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeLinear;
    cudaMalloc(&resource.res.linear.devPtr, 128);
    resource.res.linear.desc = {32, 0, 0, 0, cudaChannelFormatKindFloat};
    resource.res.linear.sizeInBytes = 128;
    cudaTextureDesc description = {};
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &description, nullptr);
    printf("done\n");
}
