// The two 16-bit floats. `__half` and `__nv_bfloat16` have the same functions, so one macro defines either:
// `H` is the type, `H2` a pair of them, `name` its word in a function's name, and `type` its name in PTX.

#define __WB_HALF_TYPE(H, name, type) \
    unsigned short __wb_to_##name(float x) __WB_PURE("cvt.rn" type ".f32"); \
    unsigned short __wb_to_##name(double x) __WB_PURE("cvt.rn" type ".f64"); \
    float __wb_from_##name(unsigned short bits) __WB_PURE("cvt.f32" type); \
    struct H##_raw { unsigned short x; }; \
    struct H { \
        unsigned short __bits; \
        H() = default; \
        constexpr H(H##_raw raw) : __bits(raw.x) {} \
        H(float x) : __bits(__wb_to_##name(x)) {} \
        template <class T, class = __wb_for_numbers<void, T>> H(T x) : __bits(__wb_to_##name((double)x)) {} \
        operator H##_raw() const { return {__bits}; } \
        operator float() const { return __wb_from_##name(__bits); } \
    }; \
    inline float __##name##2float(H x) { return x; } \
    inline H __float2##name(float x) { return x; } \
    inline H __double2##name(double x) { return x; } \
    inline signed char __##name##2char_rz(H x) { return max(-128, min(__float2int_rz(x), 127)); } \
    inline unsigned char __##name##2uchar_rz(H x) { return min(__float2uint_rz(x), 255u); } \
    inline unsigned short __##name##_as_ushort(H x) { return x.__bits; } \
    inline short __##name##_as_short(H x) { return x.__bits; } \
    inline H __ushort_as_##name(unsigned short bits) { return H##_raw{bits}; } \
    inline H __short_as_##name(short bits) { return H##_raw{(unsigned short)bits}; } \
    __WB_ROUNDINGS(__WB_HALF_CONVERSIONS, H, name, type)

#define __WB_HALF_CONVERSIONS(way, mode, H, name, type) \
    unsigned short __wb_to_##name##_##way(double x) __WB_PURE("cvt." mode type ".f64"); \
    inline H __float2##name##_##way(float x) { return H##_raw{__wb_to_##name##_##way(x)}; } \
    __WB_HALF_INTEGER(way, H, name, int, int) __WB_HALF_INTEGER(way, H, name, unsigned, uint) \
    __WB_HALF_INTEGER(way, H, name, long long, ll) __WB_HALF_INTEGER(way, H, name, __wb_u64, ull) \
    inline H __short2##name##_##way(short x) { return __int2##name##_##way(x); } \
    inline H __ushort2##name##_##way(unsigned short x) { return __int2##name##_##way(x); } \
    inline short __##name##2short_##way(H x) { return max(-32768, min(__float2int_##way(x), 32767)); } \
    inline unsigned short __##name##2ushort_##way(H x) { return min(__float2uint_##way(x), 65535u); }
#define __WB_HALF_INTEGER(way, H, name, Whole, whole) \
    inline H __##whole##2##name##_##way(Whole x) { return H##_raw{__wb_to_##name##_##way(x)}; } \
    inline Whole __##name##2##whole##_##way(H x) { return __float2##whole##_##way(x); }

#define __WB_HALF_PAIR(H, H2, name) \
    struct __align__(4) H2 { \
        H x, y; \
        H2() = default; \
        constexpr H2(H x, H y) : x(x), y(y) {} \
    }; \
    inline H2 make_##name##2(H x, H y) { return {x, y}; } \
    inline H2 __halves2##name##2(H x, H y) { return {x, y}; } \
    inline H2 __##name##2##name##2(H x) { return {x, x}; } \
    inline H2 __float2##name##2_rn(float x) { return {x, x}; } \
    inline H2 __floats2##name##2_rn(float x, float y) { return {x, y}; } \
    inline H2 __float22##name##2_rn(float2 a) { return {a.x, a.y}; } \
    inline float2 __##name##22float2(H2 a) { return {a.x, a.y}; } \
    inline float __low2float(H2 a) { return a.x; } \
    inline float __high2float(H2 a) { return a.y; } \
    inline H __low2##name(H2 a) { return a.x; } \
    inline H __high2##name(H2 a) { return a.y; } \
    inline H2 __low2##name##2(H2 a) { return {a.x, a.x}; } \
    inline H2 __high2##name##2(H2 a) { return {a.y, a.y}; } \
    inline H2 __lows2##name##2(H2 a, H2 b) { return {a.x, b.x}; } \
    inline H2 __highs2##name##2(H2 a, H2 b) { return {a.y, b.y}; } \
    inline H2 __lowhigh2highlow(H2 a) { return {a.y, a.x}; }

// `end` is what follows the `2` in the pair's name, as in __hadd2_sat.
#define __WB_HALF_OF_TWO(H, H2, stem, end, opcode) \
    unsigned short __wb##H##stem##end(unsigned short a, unsigned short b) __WB_PURE(opcode); \
    inline H stem##end(H a, H b) { return H##_raw{__wb##H##stem##end(a.__bits, b.__bits)}; } \
    inline H2 stem##2##end(H2 a, H2 b) { return {stem##end(a.x, b.x), stem##end(a.y, b.y)}; }
#define __WB_HALF_FUSED(H, H2, end, opcode) \
    unsigned short __wb##H##fma##end(unsigned short a, unsigned short b, unsigned short c) __WB_PURE(opcode); \
    inline H __hfma##end(H a, H b, H c) { return H##_raw{__wb##H##fma##end(a.__bits, b.__bits, c.__bits)}; } \
    inline H2 __hfma2##end(H2 a, H2 b, H2 c) { return {__hfma##end(a.x, b.x, c.x), __hfma##end(a.y, b.y, c.y)}; }
#define __WB_HALF_OPERATOR(T, OP, function) \
    inline T operator OP(T a, T b) { return function(a, b); } \
    inline T& operator OP##=(T& a, T b) { return a = a OP b; }
#define __WB_HALF_ARITHMETIC(H, H2, stem, OP, opcode, type) \
    __WB_HALF_OF_TWO(H, H2, stem, , opcode type) __WB_HALF_OF_TWO(H, H2, stem, _rn, opcode ".rn" type) \
    __WB_HALF_OF_TWO(H, H2, stem, _sat, opcode ".sat" type) \
    __WB_HALF_OPERATOR(H, OP, stem) __WB_HALF_OPERATOR(H2, OP, stem##2)

#define __WB_HALF_TEST(H, H2, test, result) \
    inline bool __h##test(H a, H b) { const float x = a, y = b; return result; } \
    inline H2 __h##test##2(H2 a, H2 b) { return {(float)__h##test(a.x, b.x), (float)__h##test(a.y, b.y)}; } \
    inline unsigned __h##test##2_mask(H2 a, H2 b) { return __h##test(a.x, b.x) * 0xffffu | __h##test(a.y, b.y) * 0xffff0000; } \
    inline bool __hb##test##2(H2 a, H2 b) { return __h##test(a.x, b.x) && __h##test(a.y, b.y); }
// A name that ends in `u` also holds when either side is NaN.
#define __WB_HALF_COMPARISON(H, H2, test, OP) \
    __WB_HALF_TEST(H, H2, test, x == x && y == y && x OP y) __WB_HALF_TEST(H, H2, test##u, x != x || y != y || x OP y) \
    inline bool operator OP(H a, H b) { return (float)a OP (float)b; } \
    inline bool operator OP(H2 a, H2 b) { return a.x OP b.x && a.y OP b.y; }

#define __WB_HALF_MATHS(H, H2, name, result) \
    inline H h##name(H a) { const float x = a; return result; } \
    inline H2 h2##name(H2 a) { return {h##name(a.x), h##name(a.y)}; }
#define __WB_HALF_LIBRARY(H, H2, name) __WB_HALF_MATHS(H, H2, name, name##f(x))

#define __WB_HALF_SHUFFLE(H, H2, name) \
    inline H name(unsigned mask, H value, int lane, int width = 32) { \
        return H##_raw{(unsigned short)name(mask, (int)value.__bits, lane, width)}; \
    } \
    __WB_SHUFFLE_32(name, H2)

#define __WB_HALF_SIGNS(T, pair) \
    inline T operator-(T a) { return __hneg##pair(a); } \
    inline T operator+(T a) { return a; }

#define __WB_HALF(H, H2, name, type) \
    __WB_HALF_TYPE(H, name, type) __WB_HALF_PAIR(H, H2, name) \
    __WB_HALF_ARITHMETIC(H, H2, __hadd, +, "add", type) __WB_HALF_ARITHMETIC(H, H2, __hsub, -, "sub", type) \
    __WB_HALF_ARITHMETIC(H, H2, __hmul, *, "mul", type) __WB_HALF_OF_TWO(H, H2, __hdiv, , "div" type) \
    inline H2 __h2div(H2 a, H2 b) { return __hdiv2(a, b); } \
    __WB_HALF_OPERATOR(H, /, __hdiv) __WB_HALF_OPERATOR(H2, /, __h2div) \
    __WB_HALF_OF_TWO(H, H2, __hmin, , "min" type) __WB_HALF_OF_TWO(H, H2, __hmin, _nan, "min.NaN" type) \
    __WB_HALF_OF_TWO(H, H2, __hmax, , "max" type) __WB_HALF_OF_TWO(H, H2, __hmax, _nan, "max.NaN" type) \
    __WB_HALF_FUSED(H, H2, , "fma.rn" type) __WB_HALF_FUSED(H, H2, _sat, "fma.rn.sat" type) \
    __WB_HALF_FUSED(H, H2, _relu, "fma.rn.relu" type) \
    inline H __hneg(H a) { return __ushort_as_##name(a.__bits ^ 0x8000); } \
    inline H __habs(H a) { return __ushort_as_##name(a.__bits & 0x7fff); } \
    inline H2 __hneg2(H2 a) { return {__hneg(a.x), __hneg(a.y)}; } \
    inline H2 __habs2(H2 a) { return {__habs(a.x), __habs(a.y)}; } \
    inline H2 __hcmadd(H2 a, H2 b, H2 c) { \
        return {__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))}; \
    } \
    __WB_HALF_SIGNS(H, ) __WB_HALF_SIGNS(H2, 2) \
    inline H& operator++(H& a) { return a += H(1); } \
    inline H& operator--(H& a) { return a -= H(1); } \
    inline H operator++(H& a, int) { const H before = a; ++a; return before; } \
    inline H operator--(H& a, int) { const H before = a; --a; return before; } \
    __WB_HALF_COMPARISON(H, H2, eq, ==) __WB_HALF_COMPARISON(H, H2, ne, !=) \
    __WB_HALF_COMPARISON(H, H2, lt, <) __WB_HALF_COMPARISON(H, H2, le, <=) \
    __WB_HALF_COMPARISON(H, H2, gt, >) __WB_HALF_COMPARISON(H, H2, ge, >=) \
    inline bool __hisnan(H a) { return isnan((float)a); } \
    inline H2 __hisnan2(H2 a) { return __hneu2(a, a); } \
    inline int __hisinf(H a) { return isinf((float)a) ? (a.__bits >> 15 ? -1 : 1) : 0; } \
    __WB_HALF_MATHS(H, H2, rcp, 1 / x) __WB_HALF_LIBRARY(H, H2, sqrt) __WB_HALF_LIBRARY(H, H2, rsqrt) \
    __WB_HALF_LIBRARY(H, H2, exp) __WB_HALF_LIBRARY(H, H2, exp2) __WB_HALF_LIBRARY(H, H2, exp10) \
    __WB_HALF_LIBRARY(H, H2, log) __WB_HALF_LIBRARY(H, H2, log2) __WB_HALF_LIBRARY(H, H2, log10) \
    __WB_HALF_LIBRARY(H, H2, sin) __WB_HALF_LIBRARY(H, H2, cos) __WB_HALF_LIBRARY(H, H2, tanh) \
    __WB_HALF_LIBRARY(H, H2, floor) __WB_HALF_LIBRARY(H, H2, ceil) __WB_HALF_MATHS(H, H2, tanh_approx, tanhf(x)) \
    __WB_HALF_LIBRARY(H, H2, trunc) __WB_HALF_LIBRARY(H, H2, rint) \
    __WB_HALF_SHUFFLE(H, H2, __shfl_sync) __WB_HALF_SHUFFLE(H, H2, __shfl_up_sync) \
    __WB_HALF_SHUFFLE(H, H2, __shfl_down_sync) __WB_HALF_SHUFFLE(H, H2, __shfl_xor_sync) \
    unsigned short __wb_add_to(H* address, unsigned short value) __WB_PTX("atom.add.noftz" type); \
    unsigned __wb_add_to(H2* address, unsigned value) __WB_PTX("atom.add.noftz" type "x2"); \
    inline H atomicAdd(H* address, H value) { return H##_raw{__wb_add_to(address, value.__bits)}; } \
    inline H2 atomicAdd(H2* address, H2 value) { \
        return __builtin_bit_cast(H2, __wb_add_to(address, __builtin_bit_cast(unsigned, value))); \
    }
