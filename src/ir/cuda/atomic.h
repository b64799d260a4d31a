// Stands in for <cuda/atomic>, for integers and floats. An order is kept by a fence on either side of the access.

namespace cuda {
enum thread_scope { thread_scope_system, thread_scope_device, thread_scope_block, thread_scope_thread };
enum memory_order {
    memory_order_relaxed, memory_order_consume, memory_order_acquire,
    memory_order_release, memory_order_acq_rel, memory_order_seq_cst
};
namespace std {
using cuda::memory_order, cuda::memory_order_relaxed, cuda::memory_order_consume, cuda::memory_order_acquire;
using cuda::memory_order_release, cuda::memory_order_acq_rel, cuda::memory_order_seq_cst;
}

inline void atomic_thread_fence(memory_order order, thread_scope scope = thread_scope_system) {
    if (order != memory_order_relaxed) scope >= thread_scope_block ? __threadfence_block() : __threadfence();
}

namespace details {
template <size_t Bytes> struct word;
#define __WB_ATOMIC_WORD(Bits, type) \
    template <> struct word<sizeof(Bits)> { \
        using bits = Bits; \
        static Bits load(const void* from) __WB_PTX("ld.relaxed.gpu." type); \
        static Bits load_block(const void* from) __WB_PTX("ld.relaxed.cta." type); \
        static void store(void* to, Bits value) __WB_PTX("st.relaxed.gpu." type); \
        static void store_block(void* to, Bits value) __WB_PTX("st.relaxed.cta." type); \
    };
__WB_ATOMIC_WORD(unsigned, "u32") __WB_ATOMIC_WORD(__wb_u64, "u64")
}  // namespace details

template <class T, thread_scope Scope = thread_scope_system> class atomic_ref {
    using Word = details::word<sizeof(T)>;
    using Bits = typename Word::bits;
    T* address;

    template <class Access> T ordered(memory_order order, Access access) const {
        if (order >= memory_order_release) atomic_thread_fence(order, Scope);
        const T result = __builtin_bit_cast(T, access());
        if (order != memory_order_release) atomic_thread_fence(order, Scope);
        return result;
    }
#define __WB_SCOPED(name, ...) (Scope >= thread_scope_block ? name##_block(__VA_ARGS__) : name(__VA_ARGS__))
#define __WB_UPDATE(method, name, As) \
    T method(T value, memory_order order = memory_order_seq_cst) const { \
        return ordered(order, [&] { return __WB_SCOPED(name, (As*)address, __builtin_bit_cast(As, value)); }); \
    }

public:
    explicit atomic_ref(T& object) : address(&object) {}
    T load(memory_order order = memory_order_seq_cst) const {
        return ordered(order, [&] { return __WB_SCOPED(Word::load, address); });
    }
    void store(T value, memory_order order = memory_order_seq_cst) const {
        ordered(order, [&] { return __WB_SCOPED(Word::store, address, __builtin_bit_cast(Bits, value)), value; });
    }
    __WB_UPDATE(exchange, atomicExch, Bits) __WB_UPDATE(fetch_and, atomicAnd, Bits)
    __WB_UPDATE(fetch_or, atomicOr, Bits) __WB_UPDATE(fetch_xor, atomicXor, Bits)
    __WB_UPDATE(fetch_add, atomicAdd, T) __WB_UPDATE(fetch_min, atomicMin, T) __WB_UPDATE(fetch_max, atomicMax, T)
    T fetch_sub(T value, memory_order order = memory_order_seq_cst) const { return fetch_add(-value, order); }
    bool compare_exchange_strong(T& expected, T value, memory_order order = memory_order_seq_cst, memory_order = {}) const {
        const Bits wanted = __builtin_bit_cast(Bits, expected);
        expected = ordered(order, [&] { return __WB_SCOPED(atomicCAS, (Bits*)address, wanted, __builtin_bit_cast(Bits, value)); });
        return __builtin_bit_cast(Bits, expected) == wanted;
    }
    template <class... Orders> bool compare_exchange_weak(T& expected, T value, Orders... orders) const {
        return compare_exchange_strong(expected, value, orders...);
    }
    operator T() const { return load(); }
    T operator=(T value) const { return store(value), value; }
    T operator+=(T value) const { return fetch_add(value) + value; }
    T operator-=(T value) const { return fetch_sub(value) - value; }
    T operator++() const { return *this += 1; }
    T operator--() const { return *this -= 1; }
    T operator++(int) const { return fetch_add(1); }
    T operator--(int) const { return fetch_sub(1); }
};
}  // namespace cuda
