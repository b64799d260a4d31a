// CUDA's keywords, types and built-in variables. NVRTC has these built in, and clang has none of them.
//
// A function that is declared with __WB_PTX or __WB_PURE has no body. Its name in the IR is the PTX instruction
// that it stands for, and lower/call.rs writes that instruction in place of the call.

// As with NVRTC's -default-device, a function needs no __device__. The host's code is gone by now.
#pragma clang force_cuda_host_device begin

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device))
#define __grid_constant__
#define __forceinline__ inline __attribute__((always_inline))
#define __inline_hint__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __launch_bounds__(...)
#define __maxnreg__(...)
#define __CUDACC__ 1
#define __CUDACC_RTC__ 1
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 9
#define NULL __null
#define __INTADDR__(address) (__builtin_constant_p(address) ? (size_t)(address) : (size_t)(address))

#define __WB_PTX(opcode) __asm__("ptx." opcode)
#define __WB_PURE(opcode) __asm__("ptx." opcode) __attribute__((const, noconvergent))
#define __WB_LLVM(name) __asm__("llvm." name) __attribute__((const, noconvergent))

typedef unsigned long size_t;
typedef long ptrdiff_t;
typedef long clock_t;
typedef unsigned long long __wb_u64;
typedef unsigned long long cudaTextureObject_t;
typedef unsigned long long cudaSurfaceObject_t;

// `Result`, if every one of the types is a number.
template <bool, class Result> struct __wb_if {};
template <class Result> struct __wb_if<true, Result> { using type = Result; };
template <class Result, class... Types>
using __wb_for_numbers = typename __wb_if<((__is_arithmetic(Types) || __is_enum(Types)) && ...), Result>::type;

#define __WB_VECTORS(T, V) \
    struct V##1 { T x; }; \
    struct __align__(2 * sizeof(T)) V##2 { T x, y; }; \
    struct V##3 { T x, y, z; }; \
    struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) V##4 { T x, y, z, w; }; \
    constexpr V##1 make_##V##1(T x) { return {x}; } \
    constexpr V##2 make_##V##2(T x, T y) { return {x, y}; } \
    constexpr V##3 make_##V##3(T x, T y, T z) { return {x, y, z}; } \
    constexpr V##4 make_##V##4(T x, T y, T z, T w) { return {x, y, z, w}; }
__WB_VECTORS(signed char, char) __WB_VECTORS(unsigned char, uchar)
__WB_VECTORS(short, short) __WB_VECTORS(unsigned short, ushort)
__WB_VECTORS(int, int) __WB_VECTORS(unsigned, uint)
__WB_VECTORS(long, long) __WB_VECTORS(unsigned long, ulong)
__WB_VECTORS(long long, longlong) __WB_VECTORS(unsigned long long, ulonglong)
__WB_VECTORS(float, float) __WB_VECTORS(double, double)

struct dim3 {
    unsigned x, y, z;
    constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
    constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
    constexpr operator uint3() const { return {x, y, z}; }
};

// Reading `threadIdx.x` calls a function, which is an instruction. The variable itself is never touched.
#define __WB_AXIS(source, axis) \
    static unsigned get_##axis() __WB_LLVM("nvvm.read.ptx.sreg." #source "." #axis); \
    __declspec(property(get = get_##axis)) unsigned axis;
#define __WB_VARIABLE(name, source) \
    struct __wb_##name { \
        __WB_AXIS(source, x) __WB_AXIS(source, y) __WB_AXIS(source, z) \
        operator uint3() const { return {get_x(), get_y(), get_z()}; } \
        operator dim3() const { return {get_x(), get_y(), get_z()}; } \
    }; \
    constexpr __wb_##name name{};
__WB_VARIABLE(threadIdx, tid) __WB_VARIABLE(blockIdx, ctaid) __WB_VARIABLE(blockDim, ntid) __WB_VARIABLE(gridDim, nctaid)
// As with NVRTC, it cannot give an array its length. The casts keep it from being a constant expression.
static __constant__ const int warpSize = (long)(char*)32;

// A loop such as `for (int d : {-1, 0, 1})` needs this class.
namespace std {
template <class T> class initializer_list {
    const T* first;
    size_t length;

public:
    constexpr size_t size() const { return length; }
    constexpr const T* begin() const { return first; }
    constexpr const T* end() const { return first + length; }
};
}

extern "C" {
int printf(const char* format, ...) __attribute__((format(printf, 1, 2)));
[[noreturn]] void __assertfail(const char* condition, const char* file, unsigned line, const char* function, size_t);
void* malloc(size_t bytes);
void free(void* pointer);
}
#define assert(...) ((__VA_ARGS__) ? (void)0 : __assertfail(#__VA_ARGS__, "", __LINE__, "", 1))
inline void* operator new(size_t, void* place) noexcept { return place; }
inline void* operator new[](size_t, void* place) noexcept { return place; }
inline void* memcpy(void* to, const void* from, size_t bytes) { return __builtin_memcpy(to, from, bytes); }
inline void* memset(void* to, int byte, size_t bytes) { return __builtin_memset(to, byte, bytes); }

void __trap() __WB_PTX("trap");
void __brkpt() __WB_PTX("brkpt");
void __nanosleep(unsigned nanoseconds) __WB_PTX("nanosleep.u32");
inline long long clock64() { return __nvvm_read_ptx_sreg_clock64(); }
inline clock_t clock() { return clock64(); }

size_t __cvta_generic_to_shared(const void* pointer) __WB_PURE("cvta.to.shared.u64");
size_t __cvta_generic_to_global(const void* pointer) __WB_PURE("cvta.to.global.u64");
void* __cvta_shared_to_generic(size_t address) __WB_PURE("cvta.shared.u64");
void* __cvta_global_to_generic(size_t address) __WB_PURE("cvta.global.u64");
unsigned __isGlobal(const void* pointer) __WB_PURE("isspacep.global");
unsigned __isShared(const void* pointer) __WB_PURE("isspacep.shared");
unsigned __isLocal(const void* pointer) __WB_PURE("isspacep.local");

// The simulator has no caches, so a hint about them changes nothing.
template <class T> struct __wb_same { using type = T; };
#define __WB_LOAD(name) template <class T> T name(const T* from) { return *from; }
#define __WB_STORE(name) template <class T> void name(T* to, typename __wb_same<T>::type value) { *to = value; }
__WB_LOAD(__ldg) __WB_LOAD(__ldca) __WB_LOAD(__ldcg) __WB_LOAD(__ldcs) __WB_LOAD(__ldlu) __WB_LOAD(__ldcv)
__WB_STORE(__stwb) __WB_STORE(__stcg) __WB_STORE(__stcs) __WB_STORE(__stwt)
