// The socket: how a program finds `warpbook`, asks it a question, and carries out its orders.

#include "link.h"

#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

// The path of the `warpbook` that built the program. It is linked in beside this file.
extern "C" const char warpbook_command[];

namespace warpbook {
namespace {

enum class OrderKind : uint64_t { Done, Read, Write, Print, Map, Unmap, Protect, FindInHeap, Exit };

struct Order {
    OrderKind kind;
    uint64_t words[7];
};

constexpr int FAILED = 2;
int socket_to_warpbook = -1;
// Holds the memory that both the host and the device can reach.
int shared_file = -1;
pid_t first_process;
pthread_mutex_t one_call_at_a_time = PTHREAD_MUTEX_INITIALIZER;

[[noreturn]] void give_up(const char* what) {
    fprintf(stderr, "error: %s: %s\n", what, strerror(errno));
    _exit(FAILED);
}

// Returns how many bytes it moved. It stops early only at memory that the program does not have.
size_t move(bool is_sending, void* start, size_t bytes) {
    size_t done = 0;
    while (done < bytes) {
        char* at = static_cast<char*>(start) + done;
        const ssize_t more = is_sending ? send(socket_to_warpbook, at, bytes - done, MSG_NOSIGNAL)
                                        : recv(socket_to_warpbook, at, bytes - done, 0);
        if (more < 0 && errno == EFAULT) break;
        // `warpbook` has ended, and has said why.
        if (more == 0 || (more < 0 && errno != EINTR)) _exit(FAILED);
        if (more > 0) done += more;
    }
    return done;
}

// The other end expects all the bytes, and then hears whether they were real.
void move_program_memory(bool is_sending, uintptr_t address, size_t bytes) {
    size_t done = move(is_sending, reinterpret_cast<void*>(address), bytes);
    uint64_t is_whole = done == bytes;
    static char filler[1 << 16];
    while (done < bytes) done += move(is_sending, filler, std::min(sizeof filler, bytes - done));
    move(true, &is_whole, sizeof is_whole);
}

// Through the program's own stdout, so that it keeps its place among what the host prints.
void print(size_t bytes) {
    char piece[4096];
    while (bytes > 0) {
        const size_t length = move(false, piece, std::min(sizeof piece, bytes));
        fwrite(piece, 1, length, stdout);
        bytes -= length;
    }
}

void carry_out(const Order& order) {
    const uint64_t address = order.words[0], bytes = order.words[1], detail = order.words[2];
    void* const start = reinterpret_cast<void*>(address);
    switch (order.kind) {
        case OrderKind::Read: return move_program_memory(true, address, bytes);
        case OrderKind::Write: return move_program_memory(false, address, bytes);
        case OrderKind::Print: return print(bytes);
        case OrderKind::Map: {
            uint64_t is_mapped = mmap(start, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, shared_file, detail) == start;
            move(true, &is_mapped, sizeof is_mapped);
            return;
        }
        case OrderKind::Unmap: munmap(start, bytes); return;
        case OrderKind::Protect: mprotect(start, bytes, detail); return;
        case OrderKind::FindInHeap: {
            HeapBlock block = heap_block_at(address);
            move(true, &block, sizeof block);
            return;
        }
        case OrderKind::Exit: fflush(nullptr); _exit(FAILED);
        case OrderKind::Done: return;
    }
}

// One line of JSON. It allocates nothing, because a signal handler uses it too.
class Line {
    char text[4096];
    size_t length = 0;

  public:
    template <typename... Values>
    void add(const char* format, Values... values) {
        length += snprintf(text + length, sizeof text - length, format, values...);
    }
    void end_list(const char* closing) {
        if (text[length - 1] == ',') length--;
        add("%s", closing);
    }
    void send() { move(true, text, length); }
};

// A program that was started by itself starts `warpbook`, which starts the program again.
[[noreturn]] void run_under_warpbook(int count, char** arguments) {
    char* program = realpath("/proc/self/exe", nullptr);
    const char* opening[] = {warpbook_command, "cuda", "--built", program, "--"};
    const char** all = static_cast<const char**>(calloc(std::size(opening) + count + 1, sizeof(char*)));
    std::copy_n(arguments, count, std::copy(std::begin(opening), std::end(opening), all));
    execv(warpbook_command, const_cast<char**>(all));
    execvp("warpbook", const_cast<char**>(all));
    give_up("this program runs on warpbook's simulator, and the warpbook command cannot be started");
}

// Ahead of the program's own constructors, which may call CUDA.
__attribute__((constructor(101))) void start(int count, char** arguments) {
    const char* descriptors = getenv(LINK_VARIABLE);
    if (!descriptors) run_under_warpbook(count, arguments);
    sscanf(descriptors, "%d,%d", &socket_to_warpbook, &shared_file);
    // Another program that this one starts gets a `warpbook` of its own.
    unsetenv(LINK_VARIABLE);
    for (int descriptor : {socket_to_warpbook, shared_file}) fcntl(descriptor, F_SETFD, FD_CLOEXEC);

    uintptr_t load_address = 0;
    // The first object is the program itself.
    dl_iterate_phdr([](dl_phdr_info* object, size_t, void* out) { return *(uintptr_t*)out = object->dlpi_addr, 1; },
                    &load_address);
    ask("start", "Hello", {{"version", VERSION}, {"load_address", load_address}, {"page_bytes", getpagesize()}});
    watch_for_faults();
    first_process = getpid();
}

// After the program's own destructors, which may free memory. A child that it forked has no device.
__attribute__((destructor(101))) void end() {
    if (getpid() == first_process) ask("exit", "Exit", {});
}

}  // namespace

Stack Stack::here() {
    Stack stack;
    const auto visit = [](_Unwind_Context* context, void* so_far) {
        Stack& stack = *static_cast<Stack*>(so_far);
        // The unwinder gives each frame the base of the one that it called.
        if (stack.depth > 0) stack.frames[stack.depth - 1].base = _Unwind_GetCFA(context);
        if (stack.depth == MOST_FRAMES) return _URC_END_OF_STACK;
        int was_interrupted = 0;
        const uintptr_t next = _Unwind_GetIPInfo(context, &was_interrupted);
        if (next == 0) return _URC_END_OF_STACK;
        // A return address is just after its call, and may belong to the next line.
        stack.frames[stack.depth++] = {was_interrupted ? next : next - 1, 0};
        return _URC_NO_REASON;
    };
    _Unwind_Backtrace(visit, &stack);
    return stack;
}

Answer ask(const char* name, const char* call, std::initializer_list<Field> fields, const Stack& stack) {
    const int callers_errno = errno;
    Line line;
    line.add(R"({"name":"%s","thread":%ld,"frames":[)", name, syscall(SYS_gettid));
    for (int i = 0; i < stack.depth; i++) line.add("[%lu,%lu],", stack.frames[i].instruction, stack.frames[i].base);
    line.end_list("]");
    line.add(R"(,"call":{"%s":{)", call);
    for (const Field& field : fields) line.add(R"("%s":%lu,)", field.name, field.value);
    line.end_list("}}}\n");

    pthread_mutex_lock(&one_call_at_a_time);
    line.send();
    Order order;
    do {
        move(false, &order, sizeof order);
        carry_out(order);
    } while (order.kind != OrderKind::Done);
    pthread_mutex_unlock(&one_call_at_a_time);

    Answer answer{static_cast<cudaError_t>(order.words[0]), {}};
    std::copy_n(order.words + 1, std::size(answer.values), answer.values);
    errno = callers_errno;
    return answer;
}

}  // namespace warpbook

int warpbook_refuse(const char* name) { return warpbook::ask(name, "Unsupported", {}).error; }
