// Catches the host touching memory that it must not.
//
// Device memory is not mapped at all. Pinned and managed pages are protected while a stream may still
// be using them. So either kind of mistake is a segmentation fault, which `warpbook` then explains.

#include "link.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace warpbook {
namespace {

// A page that was opened for one instruction, because the stream is using only other bytes of it.
struct OpenPage {
    void* start;
    int protection;
};

// One instruction reads and writes across two pages at most.
constexpr int MOST_OPEN_PAGES = 4;
thread_local OpenPage open_pages[MOST_OPEN_PAGES];
thread_local int open_page_count;

#ifdef __x86_64__
bool is_a_write(const ucontext_t* context) { return context->uc_mcontext.gregs[REG_ERR] & 2; }

// With the trap flag set, the processor raises SIGTRAP after one instruction.
bool trap_after_each_instruction(ucontext_t* context, bool is_on) {
    constexpr greg_t TRAP_FLAG = 0x100;
    greg_t& flags = context->uc_mcontext.gregs[REG_EFL];
    flags = is_on ? flags | TRAP_FLAG : flags & ~TRAP_FLAG;
    return true;
}
#else
// Other processors tell a program less. A write counts as a read, and an opened page stays open.
bool is_a_write(const ucontext_t*) { return false; }
bool trap_after_each_instruction(ucontext_t*, bool) { return false; }
#endif

void on_fault(int number, siginfo_t* fault, void* saved) {
    auto* context = static_cast<ucontext_t*>(saved);
    const Answer answer = ask("the host", "Fault", {{"address", fault->si_addr}, {"is_write", is_a_write(context)}});
    if (answer.error != cudaSuccess) {
        // An ordinary crash.
        signal(number, SIG_DFL);
        raise(number);
        return;
    }
    const OpenPage page{reinterpret_cast<void*>(answer.values[0]), static_cast<int>(answer.values[1])};
    mprotect(page.start, 1, PROT_READ | PROT_WRITE);
    const bool must_close = page.protection != (PROT_READ | PROT_WRITE) && open_page_count < MOST_OPEN_PAGES;
    if (must_close && trap_after_each_instruction(context, true)) open_pages[open_page_count++] = page;
}

void on_trap(int number, siginfo_t*, void* saved) {
    if (open_page_count == 0) {
        signal(number, SIG_DFL);
        raise(number);
    }
    for (int i = 0; i < open_page_count; i++) mprotect(open_pages[i].start, 1, open_pages[i].protection);
    open_page_count = 0;
    trap_after_each_instruction(static_cast<ucontext_t*>(saved), false);
}

void handle(int number, void (*handler)(int, siginfo_t*, void*)) {
    struct sigaction action = {};
    action.sa_sigaction = handler;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaction(number, &action, nullptr);
}

// A system call fails at a protected page, with no signal. So its bytes pass through ordinary memory.
// `transfer` returns how many it moved.
template <typename Transfer>
ssize_t read_into(void* to, size_t bytes, Transfer transfer) {
    if (!is_ours(to)) return transfer(to);
    void* ordinary = malloc(bytes);
    const ssize_t done = transfer(ordinary);
    if (done > 0) memcpy(to, ordinary, done);
    free(ordinary);
    return done;
}

template <typename Transfer>
ssize_t write_from(const void* from, size_t bytes, Transfer transfer) {
    if (!is_ours(from)) return transfer(from);
    void* ordinary = memcpy(malloc(bytes), from, bytes);
    const ssize_t done = transfer(ordinary);
    free(ordinary);
    return done;
}

}  // namespace

void watch_for_faults() {
    // A stack that has overflowed has no room for the handler.
    static char spare_stack[1 << 18];
    const stack_t stack = {spare_stack, 0, sizeof spare_stack};
    sigaltstack(&stack, nullptr);
    handle(SIGSEGV, on_fault);
    handle(SIGTRAP, on_trap);
}

}  // namespace warpbook

// These take the place of the C library's. They are weak, so that a program may use the names itself.
extern "C" {

size_t _IO_fread(void*, size_t, size_t, FILE*);
size_t _IO_fwrite(const void*, size_t, size_t, FILE*);

__attribute__((weak)) size_t fread(void* to, size_t size, size_t count, FILE* file) {
    const size_t bytes = size * count;
    return bytes ? warpbook::read_into(to, bytes, [&](void* at) { return _IO_fread(at, 1, bytes, file); }) / size : 0;
}

__attribute__((weak)) size_t fwrite(const void* from, size_t size, size_t count, FILE* file) {
    return warpbook::write_from(from, size * count, [&](const void* at) { return _IO_fwrite(at, size, count, file); });
}

__attribute__((weak)) ssize_t read(int file, void* to, size_t bytes) {
    return warpbook::read_into(to, bytes, [&](void* at) { return syscall(SYS_read, file, at, bytes); });
}

__attribute__((weak)) ssize_t write(int file, const void* from, size_t bytes) {
    return warpbook::write_from(from, bytes, [&](const void* at) { return syscall(SYS_write, file, at, bytes); });
}
}
