// Registering and launching kernels.
//
// nvcc writes calls to the `__cuda` functions into every program. NVIDIA does not document them, so
// they are right only for the pinned release.

#include "link.h"

#include <fatbinary_section.h>

#include <cstring>

using namespace warpbook;

namespace {

// What stands between `<<<` and `>>>`. It is taken before the arguments, which may hold launches of their own.
struct Configuration {
    dim3 grid, block;
    size_t shared_bytes;
    cudaStream_t stream;
    // Later, the innermost line of the program would be the kernel's own first line.
    Stack stack;
};

constexpr int MOST_NESTED_LAUNCHES = 4;
thread_local Configuration configurations[MOST_NESTED_LAUNCHES];
thread_local unsigned configuration_count;

cudaError_t launch(const char* name, const void* kernel, const Configuration& with, void** arguments, bool has_result) {
    return ask(name, "Launch",
               {{"kernel", kernel},
                {"arguments", arguments},
                {"grid_x", with.grid.x},
                {"grid_y", with.grid.y},
                {"grid_z", with.grid.z},
                {"block_x", with.block.x},
                {"block_y", with.block.y},
                {"block_z", with.block.z},
                {"shared_bytes", with.shared_bytes},
                {"stream", with.stream},
                {"has_result", has_result}},
               with.stack)
        .error;
}

void add_code(void** module, const void* fat_binary) {
    ask("start", "AddCode", {{"module", module}, {"fat_binary", fat_binary}});
}

void add_variable(void** module, const void* shadow, const char* symbol, bool is_managed) {
    ask("start", "AddVariable",
        {{"module", module},
         {"shadow", shadow},
         {"symbol", symbol},
         {"symbol_bytes", strlen(symbol)},
         {"is_managed", is_managed}});
}

}  // namespace

extern "C" {

// The wrapper's own address names the module from here on.
void** __cudaRegisterFatBinary(void* wrapper) {
    const auto* described = static_cast<__fatBinC_Wrapper_t*>(wrapper);
    void** module = static_cast<void**>(wrapper);
    if (described->version == FATBINC_LINK_VERSION) {
        for (void** part = static_cast<void**>(described->filename_or_fatbins); *part; part++) add_code(module, *part);
    } else {
        add_code(module, described->data);
    }
    return module;
}

void __cudaRegisterFunction(void** module, const char* kernel, char*, const char* symbol, int, uint3*, uint3*, dim3*,
                            dim3*, int*) {
    ask("start", "AddKernel",
        {{"module", module}, {"kernel", kernel}, {"symbol", symbol}, {"symbol_bytes", strlen(symbol)}});
}

void __cudaRegisterVar(void** module, char* shadow, char*, const char* symbol, int, size_t, int, int) {
    add_variable(module, shadow, symbol, false);
}

// The host reaches a `__managed__` variable through this pointer.
void __cudaRegisterManagedVar(void** module, void** pointer, char*, const char* symbol, int, size_t, int, int) {
    add_variable(module, pointer, symbol, true);
}

void __cudaRegisterFatBinaryEnd(void** module) { ask("start", "EndModule", {{"module", module}}); }
void __cudaUnregisterFatBinary(void**) {}
char __cudaInitModule(void**) { return true; }

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream) {
    configurations[configuration_count++ % MOST_NESTED_LAUNCHES] = {grid, block, shared_bytes, stream, Stack::here()};
    return 0;
}

// The launch follows at once, and reads the configuration itself.
cudaError_t __cudaPopCallConfiguration(dim3*, dim3*, size_t*, void*) {
    configuration_count--;
    return cudaSuccess;
}

cudaError_t __cudaGetKernel(cudaKernel_t* out, const void* kernel) {
    *out = (cudaKernel_t)kernel;
    return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3, dim3, void** arguments, size_t, cudaStream_t) {
    return launch("<<<>>>", kernel, configurations[configuration_count % MOST_NESTED_LAUNCHES], arguments, false);
}
}

cudaError_t cudaGetKernel(cudaKernel_t* out, const void* kernel) { return __cudaGetKernel(out, kernel); }

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                             cudaStream_t stream) {
    return launch(__func__, kernel, {grid, block, shared_bytes, stream, Stack::here()}, arguments, true);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* with, const void* kernel, void** arguments) {
    for (unsigned i = 0; i < with->numAttrs; i++) {
        const cudaLaunchAttribute& attribute = with->attrs[i];
        const bool is_cooperative = attribute.id == cudaLaunchAttributeCooperative && attribute.val.cooperative;
        if (is_cooperative) warpbook_refuse("a cooperative launch");
        if (attribute.id == cudaLaunchAttributeClusterDimension) warpbook_refuse("a launch with clusters");
    }
    return launch(__func__, kernel,
                  {with->gridDim, with->blockDim, with->dynamicSmemBytes, with->stream, Stack::here()}, arguments,
                  true);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
    const Answer answer = ask(__func__, "DescribeKernel", {{"kernel", kernel}});
    *attributes = {};
    attributes->numRegs = answer.values[0];
    attributes->sharedSizeBytes = answer.values[1];
    attributes->localSizeBytes = answer.values[2];
    attributes->maxThreadsPerBlock = answer.values[3];
    attributes->maxDynamicSharedSizeBytes = answer.values[4];
    attributes->ptxVersion = attributes->binaryVersion = ARCHITECTURE;
    attributes->preferredShmemCarveout = cudaSharedmemCarveoutDefault;
    return answer.error;
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return nothing_to_do(__func__);
    return ask(__func__, "AllowShared", {{"kernel", kernel}, {"bytes", value}}).error;
}

cudaError_t cudaFuncSetCacheConfig(const void*, cudaFuncCache) { return nothing_to_do(__func__); }
cudaError_t cudaFuncSetSharedMemConfig(const void*, cudaSharedMemConfig) { return nothing_to_do(__func__); }

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int threads,
                                                          size_t shared_bytes) {
    if (threads <= 0) return fail(__func__, cudaErrorInvalidValue);
    return give(blocks, ask(__func__, "BlocksPerSm",
                            {{"kernel", kernel}, {"threads", threads}, {"shared_bytes", shared_bytes}}));
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel, int threads,
                                                                   size_t shared_bytes, unsigned) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, threads, shared_bytes);
}
