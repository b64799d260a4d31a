// Remembers the size of each block from `malloc` and `new`, so that a copy can be checked at the host's end too.

#include "link.h"

#include <pthread.h>

#include <map>
#include <mutex>
#include <new>

// glibc's own, under the names that it keeps for programs which replace them.
extern "C" {
void* __libc_malloc(size_t);
void* __libc_calloc(size_t, size_t);
void* __libc_realloc(void*, size_t);
void __libc_free(void*);
}

namespace warpbook {
namespace {

// The table cannot keep itself in the memory that it watches.
template <typename T>
struct Unwatched {
    using value_type = T;
    Unwatched() = default;
    template <typename Other>
    Unwatched(const Unwatched<Other>&) {}
    T* allocate(size_t count) { return static_cast<T*>(__libc_malloc(count * sizeof(T))); }
    void deallocate(T* start, size_t) { __libc_free(start); }
};

using Blocks = std::map<uintptr_t, HeapBlock, std::less<>, Unwatched<std::pair<const uintptr_t, HeapBlock>>>;
std::mutex heap_mutex;

// It is used before any constructor and after every destructor, so it is made on demand and never destroyed.
Blocks& blocks() {
    static Blocks* all = new (__libc_malloc(sizeof(Blocks))) Blocks;
    return *all;
}

void* remember(void* start, size_t bytes, void* return_address) {
    if (!start) return nullptr;
    const HeapBlock block{reinterpret_cast<uintptr_t>(start), bytes, reinterpret_cast<uintptr_t>(return_address) - 1};
    std::lock_guard<std::mutex> lock(heap_mutex);
    blocks()[block.start] = block;
    return start;
}

void forget(void* start) {
    std::lock_guard<std::mutex> lock(heap_mutex);
    blocks().erase(reinterpret_cast<uintptr_t>(start));
}

void* allocate_or_throw(size_t bytes, void* return_address) {
    if (void* start = remember(__libc_malloc(bytes), bytes, return_address)) return start;
    throw std::bad_alloc();
}

__attribute__((constructor(101))) void survive_a_fork() {
    const auto unlock = [] { heap_mutex.unlock(); };
    pthread_atfork([] { heap_mutex.lock(); }, unlock, unlock);
}

}  // namespace

HeapBlock heap_block_at(uintptr_t address) {
    std::lock_guard<std::mutex> lock(heap_mutex);
    const auto next = blocks().upper_bound(address);
    if (next == blocks().begin()) return {};
    const HeapBlock block = std::prev(next)->second;
    return address <= block.start + block.bytes ? block : HeapBlock{};
}

}  // namespace warpbook

extern "C" {

void* malloc(size_t bytes) noexcept {
    return warpbook::remember(__libc_malloc(bytes), bytes, __builtin_return_address(0));
}

void* calloc(size_t count, size_t size) noexcept {
    return warpbook::remember(__libc_calloc(count, size), count * size, __builtin_return_address(0));
}

void* realloc(void* start, size_t bytes) noexcept {
    warpbook::forget(start);
    return warpbook::remember(__libc_realloc(start, bytes), bytes, __builtin_return_address(0));
}

// `delete` comes here too.
void free(void* start) noexcept {
    if (warpbook::is_ours(start)) {
        warpbook::ask("free", "FreeAsOrdinary", {{"address", start}});
    } else if (start) {
        warpbook::forget(start);
        __libc_free(start);
    }
}
}

// The library's own would do, but its call of `malloc` has no line in the program.
__attribute__((weak)) void* operator new(size_t bytes) {
    return warpbook::allocate_or_throw(bytes, __builtin_return_address(0));
}

__attribute__((weak)) void* operator new[](size_t bytes) {
    return warpbook::allocate_or_throw(bytes, __builtin_return_address(0));
}
