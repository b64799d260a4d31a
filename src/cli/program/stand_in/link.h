// The stand-in for the CUDA runtime, which a program links in place of NVIDIA's.
//
// It keeps almost no state. Each call goes over a socket to the `warpbook` process, which has the
// simulator and answers with orders. ../runtime/protocol.rs is the other end.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <initializer_list>

namespace warpbook {

// Every argument of a call travels as a number.
struct Field {
    const char* name;
    uint64_t value;
    template <typename T>
    Field(const char* name, T value) : name(name), value((uint64_t)value) {}
};

struct Answer {
    cudaError_t error;
    uint64_t values[6];
};

// The calls that were in progress, innermost first.
struct Stack {
    struct Frame {
        uintptr_t instruction;
        // Its variables lie at offsets from this.
        uintptr_t base;
    };
    static constexpr int MOST_FRAMES = 64;
    Frame frames[MOST_FRAMES];
    int depth = 0;

    static Stack here();
};

// `name` is the function that the program called, and `call` is a variant of protocol.rs's `Call`.
Answer ask(const char* name, const char* call, std::initializer_list<Field> fields, const Stack& stack = Stack::here());

// Stores the first value of an answer that is a success.
template <typename T>
cudaError_t give(T* out, const Answer& answer) {
    if (answer.error == cudaSuccess) *out = (T)answer.values[0];
    return answer.error;
}

// Makes it the last error too.
inline cudaError_t fail(const char* name, cudaError_t error) { return ask(name, "Fail", {{"error", error}}).error; }

// For a call that only tunes a real card. It still meets the error of a kernel that has failed.
inline cudaError_t nothing_to_do(const char* name) { return ask(name, "Nothing", {}).error; }

// Whether the address is one that `warpbook` hands out.
inline bool is_ours(const void* pointer) {
    return (uintptr_t)pointer >= FIRST_ADDRESS && (uintptr_t)pointer < END_ADDRESS;
}

struct HeapBlock {
    uintptr_t start;
    size_t bytes;
    // The instruction that allocated it.
    uintptr_t caller;
};

// All zero if `malloc` and `new` did not give this address.
HeapBlock heap_block_at(uintptr_t address);

void watch_for_faults();

}  // namespace warpbook

// For the functions that set-up lists as missing. It does not return.
extern "C" int warpbook_refuse(const char* name);
