// Integer functions, and arithmetic and conversions that name their rounding.

// People write their own bodies for these, which must not become those of fminf and the like. So each has a name of its own.
#define __WB_EXTREMES(T, type) \
    T min(T a, T b) __WB_PURE("min." type ".plain"); \
    T max(T a, T b) __WB_PURE("max." type ".plain");
#define __WB_MIXED_EXTREMES(Wide, Other) \
    inline Wide min(Wide a, Other b) { return min(a, (Wide)b); } inline Wide min(Other a, Wide b) { return min((Wide)a, b); } \
    inline Wide max(Wide a, Other b) { return max(a, (Wide)b); } inline Wide max(Other a, Wide b) { return max((Wide)a, b); }
#define __WB_INTEGER(T, bits) \
    __WB_EXTREMES(T, "s" bits) __WB_EXTREMES(unsigned T, "u" bits) __WB_MIXED_EXTREMES(unsigned T, T)
__WB_INTEGER(int, "32") __WB_INTEGER(long, "64") __WB_INTEGER(long long, "64")
__WB_EXTREMES(float, "f32") __WB_EXTREMES(double, "f64") __WB_MIXED_EXTREMES(double, float)
#define __WB_NAMED_EXTREMES(T, prefix) \
    inline T prefix##min(T a, T b) { return min(a, b); } inline T prefix##max(T a, T b) { return max(a, b); }
__WB_NAMED_EXTREMES(unsigned, u) __WB_NAMED_EXTREMES(long long, ll) __WB_NAMED_EXTREMES(__wb_u64, ull)

int abs(int a) __WB_PURE("abs.s32");
long abs(long a) __WB_PURE("abs.s64");
long long abs(long long a) __WB_PURE("abs.s64");
long labs(long a) __WB_PURE("abs.s64");
long long llabs(long long a) __WB_PURE("abs.s64");
float abs(float a) __WB_PURE("abs.f32.plain");
double abs(double a) __WB_PURE("abs.f64.plain");

int __popc(unsigned a) __WB_PURE("popc.b32");
int __popcll(__wb_u64 a) __WB_PURE("popc.b64");
int __clz(int a) __WB_PURE("clz.b32");
int __clzll(long long a) __WB_PURE("clz.b64");
unsigned __brev(unsigned a) __WB_PURE("brev.b32");
__wb_u64 __brevll(__wb_u64 a) __WB_PURE("brev.b64");
int __wb_leading_zeros(unsigned a) __WB_PURE("bfind.shiftamt.u32");
int __wb_leading_zeros(__wb_u64 a) __WB_PURE("bfind.shiftamt.u64");
inline int __ffs(int a) { return __wb_leading_zeros(__brev(a)) + 1; }
inline int __ffsll(long long a) { return __wb_leading_zeros(__brevll(a)) + 1; }
unsigned __fns(unsigned mask, unsigned start, int n) __WB_PURE("fns.b32");
unsigned __wb_permute(unsigned low, unsigned high, unsigned selector) __WB_PURE("prmt.b32");
inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) { return __wb_permute(low, high, selector & 0x7777); }
unsigned __funnelshift_l(unsigned low, unsigned high, unsigned by) __WB_PURE("shf.l.wrap.b32");
unsigned __funnelshift_r(unsigned low, unsigned high, unsigned by) __WB_PURE("shf.r.wrap.b32");
unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned by) __WB_PURE("shf.l.clamp.b32");
unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned by) __WB_PURE("shf.r.clamp.b32");

#define __WB_PRODUCTS(T, Long, u, sign) \
    T __##u##mulhi(T a, T b) __WB_PURE("mul.hi." sign "32"); \
    Long __##u##mul64hi(Long a, Long b) __WB_PURE("mul.hi." sign "64"); \
    T __##u##mul24(T a, T b) __WB_PURE("mul24.lo." sign "32"); \
    unsigned __##u##sad(T a, T b, unsigned c) __WB_PURE("sad." sign "32"); \
    T __dp4a(T a, T b, T c) __WB_PURE("dp4a." sign "32." sign "32"); \
    T __dp2a_lo(T a, T b, T c) __WB_PURE("dp2a.lo." sign "32." sign "32"); \
    T __dp2a_hi(T a, T b, T c) __WB_PURE("dp2a.hi." sign "32." sign "32"); \
    inline T __dp4a(u##char4 a, u##char4 b, T c) { return __dp4a(__builtin_bit_cast(T, a), __builtin_bit_cast(T, b), c); } \
    inline T __##u##hadd(T a, T b) { return ((Long)a + b) >> 1; } \
    inline T __##u##rhadd(T a, T b) { return ((Long)a + b + 1) >> 1; }
__WB_PRODUCTS(int, long long, , "s") __WB_PRODUCTS(unsigned, __wb_u64, u, "u")

#define __WB_BITS(name, To, From) inline To name(From a) { return __builtin_bit_cast(To, a); }
__WB_BITS(__float_as_int, int, float) __WB_BITS(__float_as_uint, unsigned, float)
__WB_BITS(__int_as_float, float, int) __WB_BITS(__uint_as_float, float, unsigned)
__WB_BITS(__double_as_longlong, long long, double) __WB_BITS(__longlong_as_double, double, long long)
inline int __double2loint(double a) { return __double_as_longlong(a); }
inline int __double2hiint(double a) { return __double_as_longlong(a) >> 32; }
inline double __hiloint2double(int high, int low) { return __longlong_as_double((__wb_u64)high << 32 | (unsigned)low); }

// The four ways to round, as CUDA and PTX name each.
#define __WB_ROUNDINGS(EACH, ...) \
    EACH(rn, "rn", __VA_ARGS__) EACH(rz, "rz", __VA_ARGS__) EACH(ru, "rp", __VA_ARGS__) EACH(rd, "rm", __VA_ARGS__)
#define __WB_ROUNDED_ARITHMETIC(way, mode, T, letter, fused, type) \
    T __##letter##add_##way(T a, T b) __WB_PURE("add." mode type); \
    T __##letter##sub_##way(T a, T b) __WB_PURE("sub." mode type); \
    T __##letter##mul_##way(T a, T b) __WB_PURE("mul." mode type); \
    T __##letter##div_##way(T a, T b) __WB_PURE("div." mode type); \
    T __##letter##rcp_##way(T a) __WB_PURE("rcp." mode type); \
    T __##letter##sqrt_##way(T a) __WB_PURE("sqrt." mode type); \
    T __##fused##_##way(T a, T b, T c) __WB_PURE("fma." mode type);
__WB_ROUNDINGS(__WB_ROUNDED_ARITHMETIC, float, f, fmaf, ".f32")
__WB_ROUNDINGS(__WB_ROUNDED_ARITHMETIC, double, d, fma, ".f64")

#define __WB_ROUNDED_CONVERSION(way, mode, Real, real_type, Whole, whole, whole_type) \
    Whole __##Real##2##whole##_##way(Real a) __WB_PURE("cvt." mode "i" whole_type real_type); \
    Real __##whole##2##Real##_##way(Whole a) __WB_PURE("cvt." mode real_type whole_type);
#define __WB_ROUNDED_CONVERSIONS(...) \
    __WB_ROUNDINGS(__WB_ROUNDED_CONVERSION, __VA_ARGS__, int, int, ".s32") \
    __WB_ROUNDINGS(__WB_ROUNDED_CONVERSION, __VA_ARGS__, unsigned, uint, ".u32") \
    __WB_ROUNDINGS(__WB_ROUNDED_CONVERSION, __VA_ARGS__, long long, ll, ".s64") \
    __WB_ROUNDINGS(__WB_ROUNDED_CONVERSION, __VA_ARGS__, __wb_u64, ull, ".u64")
__WB_ROUNDED_CONVERSIONS(float, ".f32") __WB_ROUNDED_CONVERSIONS(double, ".f64")
#define __WB_ROUNDED_NARROWING(way, mode, Real) Real __double2float_##way(double a) __WB_PURE("cvt." mode ".f32.f64");
__WB_ROUNDINGS(__WB_ROUNDED_NARROWING, float)
