// The calls that describe the simulated device, and those for errors.
//
// The names in capitals are the simulator's limits, which set-up defines.

#include "link.h"

#include <cuda_profiler_api.h>
#include <dlfcn.h>

#include <climits>
#include <cstring>

using namespace warpbook;

namespace {

// The simulator has no SMs, clocks or bus. Programs divide by these and size their grids from them, so they are not 0.
constexpr int NOMINAL_SMS = 4;
constexpr int NOMINAL_CLOCK_KHZ = 1000000;
constexpr int NOMINAL_BUS_BITS = 256;
constexpr int NOMINAL_L2_BYTES = 1 << 20;

cudaDeviceProp properties() {
    cudaDeviceProp device = {};
    strcpy(device.name, "warpbook simulator");
    device.major = ARCHITECTURE / 10;
    device.minor = ARCHITECTURE % 10;
    device.warpSize = 32;
    device.totalGlobalMem = MEMORY_BYTES;
    device.totalConstMem = CONSTANT_BYTES;
    device.sharedMemPerBlock = SHARED_BYTES_PER_BLOCK;
    device.sharedMemPerBlockOptin = SHARED_BYTES_PER_BLOCK_OPT_IN;
    device.sharedMemPerMultiprocessor = SHARED_BYTES_PER_SM;
    device.reservedSharedMemPerBlock = RESERVED_SHARED_BYTES;
    device.regsPerBlock = REGISTERS_PER_BLOCK;
    device.regsPerMultiprocessor = REGISTERS_PER_SM;
    device.maxThreadsPerBlock = MAX_THREADS_PER_BLOCK;
    device.maxThreadsPerMultiProcessor = MAX_THREADS_PER_SM;
    device.maxBlocksPerMultiProcessor = MAX_BLOCKS_PER_SM;
    const int block[] = {MAX_BLOCK_X, MAX_BLOCK_Y, MAX_BLOCK_Z}, grid[] = {MAX_GRID_X, MAX_GRID_Y, MAX_GRID_Z};
    memcpy(device.maxThreadsDim, block, sizeof block);
    memcpy(device.maxGridSize, grid, sizeof grid);
    device.multiProcessorCount = NOMINAL_SMS;
    device.memoryBusWidth = NOMINAL_BUS_BITS;
    device.l2CacheSize = NOMINAL_L2_BYTES;
    device.memPitch = INT_MAX;
    device.textureAlignment = device.surfaceAlignment = 512;
    device.texturePitchAlignment = 32;
    device.asyncEngineCount = 2;
    device.canMapHostMemory = device.hostRegisterSupported = device.canUseHostPointerForRegisteredMem = true;
    device.unifiedAddressing = device.managedMemory = device.concurrentManagedAccess = true;
    device.concurrentKernels = device.streamPrioritiesSupported = device.memoryPoolsSupported = true;
    device.globalL1CacheSupported = device.localL1CacheSupported = true;
    return device;
}

// A feature that is not here is one that the simulator lacks.
int attribute_of(const cudaDeviceProp& device, cudaDeviceAttr attribute) {
    switch (attribute) {
        case cudaDevAttrComputeCapabilityMajor: return device.major;
        case cudaDevAttrComputeCapabilityMinor: return device.minor;
        case cudaDevAttrWarpSize: return device.warpSize;
        case cudaDevAttrTotalConstantMemory: return device.totalConstMem;
        case cudaDevAttrMaxSharedMemoryPerBlock: return device.sharedMemPerBlock;
        case cudaDevAttrMaxSharedMemoryPerBlockOptin: return device.sharedMemPerBlockOptin;
        case cudaDevAttrMaxSharedMemoryPerMultiprocessor: return device.sharedMemPerMultiprocessor;
        case cudaDevAttrReservedSharedMemoryPerBlock: return device.reservedSharedMemPerBlock;
        case cudaDevAttrMaxRegistersPerBlock: return device.regsPerBlock;
        case cudaDevAttrMaxRegistersPerMultiprocessor: return device.regsPerMultiprocessor;
        case cudaDevAttrMaxThreadsPerBlock: return device.maxThreadsPerBlock;
        case cudaDevAttrMaxThreadsPerMultiProcessor: return device.maxThreadsPerMultiProcessor;
        case cudaDevAttrMaxBlocksPerMultiprocessor: return device.maxBlocksPerMultiProcessor;
        case cudaDevAttrMaxBlockDimX: return device.maxThreadsDim[0];
        case cudaDevAttrMaxBlockDimY: return device.maxThreadsDim[1];
        case cudaDevAttrMaxBlockDimZ: return device.maxThreadsDim[2];
        case cudaDevAttrMaxGridDimX: return device.maxGridSize[0];
        case cudaDevAttrMaxGridDimY: return device.maxGridSize[1];
        case cudaDevAttrMaxGridDimZ: return device.maxGridSize[2];
        case cudaDevAttrMultiProcessorCount: return device.multiProcessorCount;
        case cudaDevAttrGlobalMemoryBusWidth: return device.memoryBusWidth;
        case cudaDevAttrL2CacheSize: return device.l2CacheSize;
        case cudaDevAttrMaxPitch: return device.memPitch;
        case cudaDevAttrTextureAlignment:
        case cudaDevAttrSurfaceAlignment: return device.textureAlignment;
        case cudaDevAttrTexturePitchAlignment: return device.texturePitchAlignment;
        case cudaDevAttrAsyncEngineCount: return device.asyncEngineCount;
        case cudaDevAttrClockRate:
        case cudaDevAttrMemoryClockRate: return NOMINAL_CLOCK_KHZ;
        case cudaDevAttrSingleToDoublePrecisionPerfRatio:
        case cudaDevAttrGpuOverlap:
        case cudaDevAttrCanMapHostMemory:
        case cudaDevAttrHostRegisterSupported:
        case cudaDevAttrCanUseHostPointerForRegisteredMem:
        case cudaDevAttrUnifiedAddressing:
        case cudaDevAttrManagedMemory:
        case cudaDevAttrConcurrentManagedAccess:
        case cudaDevAttrConcurrentKernels:
        case cudaDevAttrStreamPrioritiesSupported:
        case cudaDevAttrMemoryPoolsSupported:
        case cudaDevAttrGlobalL1CacheSupported:
        case cudaDevAttrLocalL1CacheSupported: return 1;
        default: return 0;
    }
}

cudaError_t require_device(const char* name, int device) {
    return device == 0 ? cudaSuccess : fail(name, cudaErrorInvalidDevice);
}

// NVIDIA's own runtime has the words, and needs no driver to give them.
const char* real_words(const char* function, cudaError_t error) {
    if (error != cudaSuccess) ask(function, "LookAtError", {});
    static void* library = dlopen(REAL_RUNTIME, RTLD_LAZY | RTLD_LOCAL);
    if (!library) warpbook_refuse("naming an error after WARPBOOK_HOME has moved, until the program is built again");
    return reinterpret_cast<const char* (*)(cudaError_t)>(dlsym(library, function))(error);
}

// The stack of a thread, the buffer for printf, and the heap.
size_t limits[] = {1024, 1 << 20, 8 << 20};
unsigned device_flags;

}  // namespace

cudaError_t cudaGetLastError() { return (cudaError_t)ask(__func__, "LastError", {{"clears", true}}).values[0]; }
cudaError_t cudaPeekAtLastError() { return (cudaError_t)ask(__func__, "LastError", {{"clears", false}}).values[0]; }
const char* cudaGetErrorName(cudaError_t error) { return real_words(__func__, error); }
const char* cudaGetErrorString(cudaError_t error) { return real_words(__func__, error); }

cudaError_t cudaGetDeviceCount(int* count) { return *count = 1, cudaSuccess; }
cudaError_t cudaGetDevice(int* device) { return *device = 0, cudaSuccess; }
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp*) { return cudaGetDevice(device); }
cudaError_t cudaSetDevice(int device) { return require_device(__func__, device); }
cudaError_t cudaInitDevice(int device, unsigned, unsigned) { return require_device(__func__, device); }
cudaError_t cudaSetDeviceFlags(unsigned flags) { return device_flags = flags, cudaSuccess; }
cudaError_t cudaGetDeviceFlags(unsigned* flags) { return *flags = device_flags, cudaSuccess; }
cudaError_t cudaDeviceCanAccessPeer(int* can, int, int) { return *can = false, cudaSuccess; }
cudaError_t cudaDeviceReset() { return ask(__func__, "Reset", {}).error; }
cudaError_t cudaDriverGetVersion(int* version) { return *version = CUDART_VERSION, cudaSuccess; }
cudaError_t cudaRuntimeGetVersion(int* version) { return *version = CUDART_VERSION, cudaSuccess; }

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* out, int device) {
    if (device == 0) *out = properties();
    return require_device(__func__, device);
}

cudaError_t cudaDeviceGetAttribute(int* out, cudaDeviceAttr attribute, int device) {
    if (device == 0) *out = attribute_of(properties(), attribute);
    return require_device(__func__, device);
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
    if (limit <= cudaLimitMallocHeapSize) limits[limit] = value;
    return nothing_to_do(__func__);
}

cudaError_t cudaDeviceGetLimit(size_t* out, cudaLimit limit) {
    if (limit > cudaLimitMallocHeapSize) return fail(__func__, cudaErrorUnsupportedLimit);
    return *out = limits[limit], cudaSuccess;
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache) { return nothing_to_do(__func__); }
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) { return nothing_to_do(__func__); }
cudaError_t cudaProfilerStart() { return cudaSuccess; }
cudaError_t cudaProfilerStop() { return cudaSuccess; }

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) {
    return {x, y, z, w, kind};
}
