// What threads do together: barriers, fences, votes, shuffles and atomics. clang knows __syncthreads itself.

void __threadfence_block() __WB_PTX("membar.cta");
void __threadfence() __WB_PTX("membar.gl");
void __threadfence_system() __WB_PTX("membar.sys");
void __syncwarp(unsigned mask = 0xffffffff) __WB_PTX("bar.warp.sync");
unsigned __activemask() __WB_PTX("activemask.b32");

#define __WB_BARRIER(name, opcode) \
    int __wb##name(int barrier, bool predicate) __WB_PTX("bar.red." opcode); \
    inline int name(int predicate) { return __wb##name(0, predicate); }
__WB_BARRIER(__syncthreads_count, "popc.u32")
__WB_BARRIER(__syncthreads_and, "and.pred")
__WB_BARRIER(__syncthreads_or, "or.pred")

// In PTX the mask comes last.
#define __WB_COLLECTIVE(Result, name, Given, Taken, opcode) \
    Result __wb##name(Taken value, unsigned mask) __WB_PTX(opcode); \
    inline Result name(unsigned mask, Given value) { return __wb##name((Taken)value, mask); }
__WB_COLLECTIVE(int, __all_sync, int, bool, "vote.sync.all.pred")
__WB_COLLECTIVE(int, __any_sync, int, bool, "vote.sync.any.pred")
__WB_COLLECTIVE(int, __uni_sync, int, bool, "vote.sync.uni.pred")
__WB_COLLECTIVE(unsigned, __ballot_sync, int, bool, "vote.sync.ballot.b32")
#define __WB_REDUCE(name, T, type) __WB_COLLECTIVE(T, __reduce_##name##_sync, T, T, "redux.sync." #name "." type)
__WB_REDUCE(add, int, "s32") __WB_REDUCE(min, int, "s32") __WB_REDUCE(max, int, "s32")
__WB_REDUCE(add, unsigned, "u32") __WB_REDUCE(min, unsigned, "u32") __WB_REDUCE(max, unsigned, "u32")
__WB_REDUCE(and, unsigned, "b32") __WB_REDUCE(or, unsigned, "b32") __WB_REDUCE(xor, unsigned, "b32")

#define __WB_MATCH(T, type) \
    unsigned __wb_match_any(T value, unsigned mask) __WB_PTX("match.any.sync." type); \
    unsigned __wb_match_all(T value, unsigned mask) __WB_PTX("match.all.sync." type); \
    inline unsigned __match_any_sync(unsigned mask, T value) { return __wb_match_any(value, mask); } \
    inline unsigned __match_all_sync(unsigned mask, T value, int* all_match) { \
        const unsigned lanes = __wb_match_all(value, mask); \
        *all_match = lanes != 0; \
        return lanes; \
    }
__WB_MATCH(int, "s32") __WB_MATCH(unsigned, "u32") __WB_MATCH(float, "f32")
__WB_MATCH(long, "s64") __WB_MATCH(unsigned long, "u64") __WB_MATCH(double, "f64")
__WB_MATCH(long long, "s64") __WB_MATCH(__wb_u64, "u64")

// One instruction moves 32 bits. Its third input holds the width, and the furthest lane that may be read.
#define __WB_SHUFFLE_32(name, T) \
    inline T name(unsigned mask, T value, int lane, int width = 32) { \
        return __builtin_bit_cast(T, name(mask, __builtin_bit_cast(int, value), lane, width)); \
    }
#define __WB_SHUFFLE_64(name, T) \
    inline T name(unsigned mask, T value, int lane, int width = 32) { \
        const __wb_u64 bits = __builtin_bit_cast(__wb_u64, value); \
        const unsigned low = name(mask, (int)bits, lane, width), high = name(mask, (int)(bits >> 32), lane, width); \
        return __builtin_bit_cast(T, (__wb_u64)high << 32 | low); \
    }
#define __WB_SHUFFLE(name, mode, furthest) \
    int __wb##name(int value, int lane, int segment, unsigned mask) __WB_PTX("shfl.sync." mode ".b32"); \
    inline int name(unsigned mask, int value, int lane, int width = 32) { \
        return __wb##name(value, lane, (32 - width) << 8 | furthest, mask); \
    } \
    __WB_SHUFFLE_32(name, unsigned) __WB_SHUFFLE_32(name, float) __WB_SHUFFLE_64(name, double) \
    __WB_SHUFFLE_64(name, long) __WB_SHUFFLE_64(name, unsigned long) \
    __WB_SHUFFLE_64(name, long long) __WB_SHUFFLE_64(name, __wb_u64)
__WB_SHUFFLE(__shfl_sync, "idx", 31) __WB_SHUFFLE(__shfl_up_sync, "up", 0)
__WB_SHUFFLE(__shfl_down_sync, "down", 31) __WB_SHUFFLE(__shfl_xor_sync, "bfly", 31)

#define __WB_ATOMIC(T, name, opcode, ...) \
    T name(T* address, __VA_ARGS__) __WB_PTX("atom." opcode); \
    T name##_block(T* address, __VA_ARGS__) __WB_PTX("atom.cta." opcode); \
    T name##_system(T* address, __VA_ARGS__) __WB_PTX("atom.sys." opcode);
#define __WB_ORDERED_ATOMICS(T, type) \
    __WB_ATOMIC(T, atomicMin, "min." type, T value) __WB_ATOMIC(T, atomicMax, "max." type, T value) \
    __WB_ATOMIC(T, atomicAnd, "and." type, T value) __WB_ATOMIC(T, atomicOr, "or." type, T value) \
    __WB_ATOMIC(T, atomicXor, "xor." type, T value)
#define __WB_INTEGER_ATOMICS(T, type) \
    __WB_ORDERED_ATOMICS(T, type) __WB_ATOMIC(T, atomicAdd, "add." type, T value) \
    __WB_ATOMIC(T, atomicExch, "exch." type, T value) __WB_ATOMIC(T, atomicCAS, "cas." type, T expected, T value)
__WB_INTEGER_ATOMICS(int, "s32") __WB_INTEGER_ATOMICS(unsigned, "u32") __WB_INTEGER_ATOMICS(unsigned long long, "u64")
__WB_ORDERED_ATOMICS(long long, "s64")
__WB_ATOMIC(float, atomicAdd, "add.f32", float value) __WB_ATOMIC(double, atomicAdd, "add.f64", double value)
__WB_ATOMIC(unsigned, atomicInc, "inc.u32", unsigned top) __WB_ATOMIC(unsigned, atomicDec, "dec.u32", unsigned top)
__WB_ATOMIC(unsigned short, atomicCAS, "cas.b16", unsigned short expected, unsigned short value)
__WB_ATOMIC(float, atomicExch, "exch.b32", float value)
#define __WB_SUBTRACT(scope) \
    inline int atomicSub##scope(int* address, int value) { return atomicAdd##scope(address, 0u - value); } \
    inline unsigned atomicSub##scope(unsigned* address, unsigned value) { return atomicAdd##scope(address, -value); }
__WB_SUBTRACT() __WB_SUBTRACT(_block) __WB_SUBTRACT(_system)
