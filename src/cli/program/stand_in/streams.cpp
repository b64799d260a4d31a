// The calls for streams and events. All work is over when it has been queued, so a query is a wait that succeeds.

#include "link.h"

using namespace warpbook;

namespace {

constexpr int HIGHEST_PRIORITY = -5;

cudaError_t create_stream(const char* name, cudaStream_t* out, unsigned flags) {
    if (!out || flags > cudaStreamNonBlocking) return fail(name, cudaErrorInvalidValue);
    return give(out, ask(name, "CreateStream", {{"is_blocking", flags == cudaStreamDefault}}));
}

cudaError_t create_event(const char* name, cudaEvent_t* out, unsigned flags) {
    constexpr unsigned KNOWN = cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess;
    if (!out || (flags & ~KNOWN)) return fail(name, cudaErrorInvalidValue);
    return give(out, ask(name, "CreateEvent", {{"is_timed", !(flags & cudaEventDisableTiming)}}));
}

cudaError_t wait_for(const char* name, cudaStream_t stream) {
    return ask(name, "WaitForStream", {{"stream", stream}}).error;
}
cudaError_t wait_for(const char* name, cudaEvent_t event) {
    return ask(name, "WaitForEvent", {{"event", event}}).error;
}

}  // namespace

cudaError_t cudaDeviceSynchronize() { return ask(__func__, "WaitForDevice", {}).error; }

cudaError_t cudaStreamCreate(cudaStream_t* out) { return create_stream(__func__, out, cudaStreamDefault); }
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* out, unsigned flags) { return create_stream(__func__, out, flags); }
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* out, unsigned flags, int) {
    return create_stream(__func__, out, flags);
}
cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    return ask(__func__, "DestroyStream", {{"stream", stream}}).error;
}
cudaError_t cudaStreamSynchronize(cudaStream_t stream) { return wait_for(__func__, stream); }
cudaError_t cudaStreamQuery(cudaStream_t stream) { return wait_for(__func__, stream); }

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned) {
    return ask(__func__, "StreamWaits", {{"stream", stream}, {"event", event}}).error;
}

cudaError_t cudaStreamGetDevice(cudaStream_t, int* device) { return cudaGetDevice(device); }

cudaError_t cudaStreamIsCapturing(cudaStream_t, cudaStreamCaptureStatus* status) {
    *status = cudaStreamCaptureStatusNone;
    return nothing_to_do(__func__);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* lowest, int* highest) {
    if (lowest) *lowest = 0;
    if (highest) *highest = HIGHEST_PRIORITY;
    return nothing_to_do(__func__);
}

// A callback runs at once, on the calling thread, after the stream's earlier work.
cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t callback, void* data) {
    const cudaError_t error = wait_for(__func__, stream);
    if (error == cudaSuccess) callback(data);
    return error;
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned) {
    const cudaError_t error = wait_for(__func__, stream);
    callback(stream, error, data);
    return error;
}

cudaError_t cudaEventCreate(cudaEvent_t* out) { return create_event(__func__, out, cudaEventDefault); }
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* out, unsigned flags) { return create_event(__func__, out, flags); }
cudaError_t cudaEventDestroy(cudaEvent_t event) { return ask(__func__, "DestroyEvent", {{"event", event}}).error; }
cudaError_t cudaEventSynchronize(cudaEvent_t event) { return wait_for(__func__, event); }
cudaError_t cudaEventQuery(cudaEvent_t event) { return wait_for(__func__, event); }

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return ask(__func__, "Record", {{"event", event}, {"stream", stream}}).error;
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned) {
    return cudaEventRecord(event, stream);
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
    if (!milliseconds) return fail(__func__, cudaErrorInvalidValue);
    return give(milliseconds, ask(__func__, "Elapsed", {{"start", start}, {"end", end}}));
}
