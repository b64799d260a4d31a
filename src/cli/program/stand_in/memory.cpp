// The calls that allocate, copy and fill.

#include "link.h"

using namespace warpbook;

namespace {

// In the order of protocol.rs's `Space`.
enum Space { DEVICE, PINNED, MANAGED, REGISTERED };

constexpr size_t PITCH_ALIGNMENT = 512;

// With no stream, the call is one that waits.
struct Queue {
    bool is_async = false;
    cudaStream_t stream = nullptr;
};

Queue on(cudaStream_t stream) { return {true, stream}; }

cudaError_t allocate(const char* name, void** out, size_t bytes, Space space) {
    if (!out) return fail(name, cudaErrorInvalidValue);
    *out = nullptr;
    return give(out, ask(name, "Allocate", {{"bytes", bytes}, {"space", space}, {"holder", out}}));
}

cudaError_t release(const char* name, void* pointer, Space space, Queue queue = {}) {
    return ask(name, "Free",
               {{"address", pointer}, {"space", space}, {"is_async", queue.is_async}, {"stream", queue.stream}})
        .error;
}

cudaError_t copy_rows(const char* name, void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                      size_t height, cudaMemcpyKind kind, Queue queue = {}) {
    return ask(name, "Copy",
               {{"to", to},
                {"to_pitch", to_pitch},
                {"from", from},
                {"from_pitch", from_pitch},
                {"width", width},
                {"height", height},
                {"kind", kind},
                {"is_async", queue.is_async},
                {"stream", queue.stream}})
        .error;
}

cudaError_t copy(const char* name, void* to, const void* from, size_t bytes, cudaMemcpyKind kind, Queue queue = {}) {
    return copy_rows(name, to, bytes, from, bytes, bytes, 1, kind, queue);
}

cudaError_t fill_rows(const char* name, void* to, size_t pitch, int value, size_t width, size_t height,
                      Queue queue = {}) {
    return ask(name, "Fill",
               {{"to", to},
                {"pitch", pitch},
                {"byte", (unsigned char)value},
                {"width", width},
                {"height", height},
                {"is_async", queue.is_async},
                {"stream", queue.stream}})
        .error;
}

char* corner(const cudaPitchedPtr& box, cudaPos position, size_t slice) {
    return static_cast<char*>(box.ptr) + ((position.z + slice) * box.ysize + position.y) * box.pitch + position.x;
}

cudaError_t copy_box(const char* name, const cudaMemcpy3DParms& box, Queue queue = {}) {
    cudaError_t error = cudaSuccess;
    for (size_t slice = 0; slice < box.extent.depth && error == cudaSuccess; slice++) {
        error = copy_rows(name, corner(box.dstPtr, box.dstPos, slice), box.dstPtr.pitch,
                          corner(box.srcPtr, box.srcPos, slice), box.srcPtr.pitch, box.extent.width, box.extent.height,
                          box.kind, queue);
    }
    return error;
}

cudaError_t fill_box(const char* name, cudaPitchedPtr box, int value, cudaExtent extent, Queue queue = {}) {
    cudaError_t error = cudaSuccess;
    for (size_t slice = 0; slice < extent.depth && error == cudaSuccess; slice++) {
        error = fill_rows(name, corner(box, {}, slice), box.pitch, value, extent.width, extent.height, queue);
    }
    return error;
}

// Its values are the address and the size. `kind` must suit a copy that goes `towards` the symbol, or away from it.
Answer find_symbol(const char* name, const void* symbol, cudaMemcpyKind kind = cudaMemcpyDefault, bool towards = true) {
    return ask(name, "FindSymbol", {{"symbol", symbol}, {"kind", kind}, {"is_target", towards}});
}

cudaError_t copy_to_symbol(const char* name, const void* symbol, const void* from, size_t bytes, size_t offset,
                           cudaMemcpyKind kind, Queue queue = {}) {
    const Answer found = find_symbol(name, symbol, kind, true);
    return found.error ? found.error : copy(name, (char*)found.values[0] + offset, from, bytes, kind, queue);
}

cudaError_t copy_from_symbol(const char* name, void* to, const void* symbol, size_t bytes, size_t offset,
                             cudaMemcpyKind kind, Queue queue = {}) {
    const Answer found = find_symbol(name, symbol, kind, false);
    return found.error ? found.error : copy(name, to, (char*)found.values[0] + offset, bytes, kind, queue);
}

cudaError_t allocate_rows(const char* name, void** out, size_t* pitch, size_t width, size_t height) {
    *pitch = (width + PITCH_ALIGNMENT - 1) / PITCH_ALIGNMENT * PITCH_ALIGNMENT;
    size_t bytes;
    if (*pitch < width || __builtin_mul_overflow(*pitch, height, &bytes)) bytes = SIZE_MAX;
    return allocate(name, out, bytes, DEVICE);
}

}  // namespace

cudaError_t cudaMalloc(void** out, size_t bytes) { return allocate(__func__, out, bytes, DEVICE); }
cudaError_t cudaMallocAsync(void** out, size_t bytes, cudaStream_t) { return allocate(__func__, out, bytes, DEVICE); }
cudaError_t cudaMallocHost(void** out, size_t bytes) { return allocate(__func__, out, bytes, PINNED); }
cudaError_t cudaHostAlloc(void** out, size_t bytes, unsigned) { return allocate(__func__, out, bytes, PINNED); }
cudaError_t cudaMallocManaged(void** out, size_t bytes, unsigned) { return allocate(__func__, out, bytes, MANAGED); }

cudaError_t cudaMallocPitch(void** out, size_t* pitch, size_t width, size_t height) {
    return allocate_rows(__func__, out, pitch, width, height);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* box, cudaExtent extent) {
    *box = {nullptr, 0, extent.width, extent.height};
    return allocate_rows(__func__, &box->ptr, &box->pitch, extent.width, extent.height * extent.depth);
}

cudaError_t cudaFree(void* pointer) { return release(__func__, pointer, DEVICE); }
cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) { return release(__func__, pointer, DEVICE, on(stream)); }
cudaError_t cudaFreeHost(void* pointer) { return release(__func__, pointer, PINNED); }
cudaError_t cudaHostUnregister(void* pointer) { return release(__func__, pointer, REGISTERED); }

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned) {
    return ask(__func__, "Register", {{"address", pointer}, {"bytes", bytes}}).error;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
    const Answer answer = ask(__func__, "TypeOfMemory", {{"address", pointer}});
    *attributes = {};
    attributes->type = static_cast<cudaMemoryType>(answer.values[0]);
    const bool is_ordinary = attributes->type == cudaMemoryTypeUnregistered;
    attributes->device = is_ordinary ? cudaInvalidDeviceId : 0;
    attributes->devicePointer = is_ordinary ? nullptr : const_cast<void*>(pointer);
    attributes->hostPointer = attributes->type == cudaMemoryTypeDevice ? nullptr : const_cast<void*>(pointer);
    return answer.error;
}

cudaError_t cudaHostGetDevicePointer(void** out, void* pointer, unsigned) {
    const uint64_t type = ask(__func__, "TypeOfMemory", {{"address", pointer}}).values[0];
    if (type != cudaMemoryTypeHost && type != cudaMemoryTypeManaged) return fail(__func__, cudaErrorInvalidValue);
    *out = pointer;
    return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
    *total_bytes = MEMORY_BYTES;
    return give(free_bytes, ask(__func__, "FreeBytes", {}));
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
    return copy(__func__, to, from, bytes, kind);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
    return copy(__func__, to, from, bytes, kind, on(stream));
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                         cudaMemcpyKind kind) {
    return copy_rows(__func__, to, to_pitch, from, from_pitch, width, height, kind);
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                              size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_rows(__func__, to, to_pitch, from, from_pitch, width, height, kind, on(stream));
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* box) { return copy_box(__func__, *box); }

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* box, cudaStream_t stream) {
    return copy_box(__func__, *box, on(stream));
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind) {
    return copy_to_symbol(__func__, symbol, from, bytes, offset, kind);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_to_symbol(__func__, symbol, from, bytes, offset, kind, on(stream));
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
    return copy_from_symbol(__func__, to, symbol, bytes, offset, kind);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
    return copy_from_symbol(__func__, to, symbol, bytes, offset, kind, on(stream));
}

cudaError_t cudaGetSymbolAddress(void** out, const void* symbol) { return give(out, find_symbol(__func__, symbol)); }

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
    const Answer found = find_symbol(__func__, symbol);
    *bytes = found.values[1];
    return found.error;
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) { return fill_rows(__func__, to, bytes, value, bytes, 1); }

cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
    return fill_rows(__func__, to, bytes, value, bytes, 1, on(stream));
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
    return fill_rows(__func__, to, pitch, value, width, height);
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream) {
    return fill_rows(__func__, to, pitch, value, width, height, on(stream));
}

cudaError_t cudaMemset3D(cudaPitchedPtr box, int value, cudaExtent extent) {
    return fill_box(__func__, box, value, extent);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr box, int value, cudaExtent extent, cudaStream_t stream) {
    return fill_box(__func__, box, value, extent, on(stream));
}

// These say where managed pages should live, which changes only a real card's speed.
cudaError_t cudaMemPrefetchAsync(const void*, size_t, cudaMemLocation, unsigned, cudaStream_t) {
    return nothing_to_do(__func__);
}
cudaError_t cudaMemAdvise(const void*, size_t, cudaMemoryAdvise, cudaMemLocation) { return nothing_to_do(__func__); }
cudaError_t cudaStreamAttachMemAsync(cudaStream_t, void*, size_t, unsigned) { return nothing_to_do(__func__); }
