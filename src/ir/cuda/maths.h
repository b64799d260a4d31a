// The maths library. Each function comes as `sin` for doubles, and as `sinf` and `sin` for floats. As with NVRTC, there is
// none for integers. An instruction that starts with `library.` is in src/sim/alu/library.rs.

#define __WB_MATHS(name, opcode, PARAMETERS) \
    double name PARAMETERS(double) __WB_PURE(opcode ".f64"); \
    float name PARAMETERS(float) __WB_PURE(opcode ".f32"); \
    float name##f PARAMETERS(float) __WB_PURE(opcode ".f32");
#define __WB_ONE(T) (T x)
#define __WB_TWO(T) (T x, T y)
#define __WB_THREE(T) (T x, T y, T z)
#define __WB_LIBRARY(name) __WB_MATHS(name, "library." #name, __WB_ONE)
#define __WB_LIBRARY_OF_TWO(name) __WB_MATHS(name, "library." #name, __WB_TWO)

__WB_MATHS(fabs, "abs", __WB_ONE) __WB_MATHS(sqrt, "sqrt.rn", __WB_ONE) __WB_MATHS(rsqrt, "rsqrt.approx", __WB_ONE)
__WB_MATHS(fmin, "min", __WB_TWO) __WB_MATHS(fmax, "max", __WB_TWO) __WB_MATHS(fma, "fma.rn", __WB_THREE)
__WB_LIBRARY(sin) __WB_LIBRARY(cos) __WB_LIBRARY(tan) __WB_LIBRARY(asin) __WB_LIBRARY(acos) __WB_LIBRARY(atan)
__WB_LIBRARY(sinh) __WB_LIBRARY(cosh) __WB_LIBRARY(tanh) __WB_LIBRARY(asinh) __WB_LIBRARY(acosh) __WB_LIBRARY(atanh)
__WB_LIBRARY(sinpi) __WB_LIBRARY(cospi) __WB_LIBRARY(cbrt) __WB_LIBRARY(rcbrt) __WB_LIBRARY(round)
__WB_LIBRARY(exp) __WB_LIBRARY(exp2) __WB_LIBRARY(exp10) __WB_LIBRARY(expm1)
__WB_LIBRARY(log) __WB_LIBRARY(log2) __WB_LIBRARY(log10) __WB_LIBRARY(log1p) __WB_LIBRARY(logb)
__WB_LIBRARY(erf) __WB_LIBRARY(erfc) __WB_LIBRARY(erfcx) __WB_LIBRARY(erfinv) __WB_LIBRARY(erfcinv)
__WB_LIBRARY(normcdf) __WB_LIBRARY(normcdfinv) __WB_LIBRARY(tgamma) __WB_LIBRARY(lgamma)
__WB_LIBRARY(j0) __WB_LIBRARY(j1) __WB_LIBRARY(y0) __WB_LIBRARY(y1) __WB_LIBRARY(cyl_bessel_i0) __WB_LIBRARY(cyl_bessel_i1)
__WB_LIBRARY_OF_TWO(pow) __WB_LIBRARY_OF_TWO(atan2) __WB_LIBRARY_OF_TWO(hypot) __WB_LIBRARY_OF_TWO(fdim)
__WB_LIBRARY_OF_TWO(fmod) __WB_LIBRARY_OF_TWO(remainder) __WB_LIBRARY_OF_TWO(nextafter)
inline float pow(float x, int y) { return powf(x, y); }
inline double pow(double x, int y) { return pow(x, (double)y); }

#define __WB_WHOLE(name, mode) \
    double name(double x) __WB_PURE("cvt." mode ".f64.f64"); \
    float name(float x) __WB_PURE("cvt." mode ".f32.f32"); \
    float name##f(float x) __WB_PURE("cvt." mode ".f32.f32");
__WB_WHOLE(floor, "rmi") __WB_WHOLE(ceil, "rpi") __WB_WHOLE(trunc, "rzi") __WB_WHOLE(rint, "rni") __WB_WHOLE(nearbyint, "rni")

// Those that are made from the others. `f` is empty or `f`, for the end of each name.
#define __WB_DERIVED(T, f) \
    inline T copysign##f(T x, T y) { return __builtin_elementwise_copysign(x, y); } \
    inline T ldexp##f(T x, int exponent) { return __wb_scale(x, exponent); } \
    inline T scalbn##f(T x, int exponent) { return __wb_scale(x, exponent); } \
    inline T scalbln##f(T x, long exponent) { return __wb_scale(x, exponent); } \
    inline T jn##f(int order, T x) { return __wb_jn(order, x); } \
    inline T yn##f(int order, T x) { return __wb_yn(order, x); } \
    inline T rhypot##f(T x, T y) { return 1 / hypot(x, y); } \
    inline T norm3d##f(T x, T y, T z) { return hypot(hypot(x, y), z); } \
    inline T norm4d##f(T x, T y, T z, T w) { return hypot(hypot(x, y), hypot(z, w)); } \
    inline T rnorm3d##f(T x, T y, T z) { return 1 / norm3d##f(x, y, z); } \
    inline T rnorm4d##f(T x, T y, T z, T w) { return 1 / norm4d##f(x, y, z, w); } \
    inline T norm##f(int count, const T* x) { T sum = 0; while (count-- > 0) sum = hypot(sum, *x++); return sum; } \
    inline T rnorm##f(int count, const T* x) { return 1 / norm##f(count, x); } \
    inline int ilogb##f(T x) { return logb(x); } \
    inline long lrint##f(T x) { return rint(x); } \
    inline long long llrint##f(T x) { return rint(x); } \
    inline long lround##f(T x) { return round(x); } \
    inline long long llround##f(T x) { return round(x); } \
    inline void sincos##f(T x, T* sine, T* cosine) { *sine = sin(x), *cosine = cos(x); } \
    inline void sincospi##f(T x, T* sine, T* cosine) { *sine = sinpi(x), *cosine = cospi(x); } \
    inline T modf##f(T x, T* whole) { *whole = trunc(x); return copysign##f(isinf(x) ? 0 : x - *whole, x); } \
    inline T frexp##f(T x, int* exponent) { \
        *exponent = x != 0 && isfinite(x) ? ilogb##f(x) + 1 : 0; \
        return ldexp##f(x, -*exponent); \
    } \
    inline T remquo##f(T x, T y, int* quotient) { \
        const T rest = remainder(x, y); \
        *quotient = (int)rint((fmod(x, 8 * y) - rest) / y) % 8; \
        return rest; \
    }
#define __WB_CLASSES(T) \
    inline bool isnan(T x) { return x != x; } \
    inline bool isinf(T x) { return fabs(x) == (T)__builtin_inf(); } \
    inline bool isfinite(T x) { return fabs(x) < (T)__builtin_inf(); } \
    inline bool signbit(T x) { return __builtin_signbit(x); }
double __wb_scale(double x, double exponent) __WB_PURE("library.ldexp.f64");
double __wb_jn(double order, double x) __WB_PURE("library.jn.f64");
double __wb_yn(double order, double x) __WB_PURE("library.yn.f64");
__WB_CLASSES(double) __WB_CLASSES(float)
__WB_DERIVED(double, ) __WB_DERIVED(float, ) __WB_DERIVED(float, f)
inline double copysign(double x, float y) { return copysign(x, (double)y); }
inline double copysign(float x, double y) { return copysign((double)x, y); }
inline double nan(const char*) { return __builtin_nan(""); }
inline float nanf(const char*) { return __builtin_nanf(""); }
inline int __isnanf(float x) { return isnan(x); }
inline int __signbitf(float x) { return signbit(x); }
inline int __finitef(float x) { return isfinite(x); }
inline int __isinff(float x) { return isinf(x); }

// The quick forms, which are the hardware's own approximations.
float __sinf(float x) __WB_PURE("sin.approx.f32");
float __cosf(float x) __WB_PURE("cos.approx.f32");
float __tanhf(float x) __WB_PURE("tanh.approx.f32");
float __log2f(float x) __WB_PURE("lg2.approx.f32");
float __wb_exp2(float x) __WB_PURE("ex2.approx.f32");
float __fdividef(float x, float y) __WB_PURE("div.approx.f32");
float fdividef(float x, float y) __WB_PURE("div.rn.f32");
float __frsqrt_rn(float x) __WB_PURE("rsqrt.approx.f32");
float __saturatef(float x) __WB_PURE("cvt.sat.f32.f32");
inline float __tanf(float x) { return __fdividef(__sinf(x), __cosf(x)); }
inline void __sincosf(float x, float* sine, float* cosine) { *sine = __sinf(x), *cosine = __cosf(x); }
inline float __expf(float x) { return __wb_exp2(x * 1.442695041f); }
inline float __exp10f(float x) { return __wb_exp2(x * 3.321928095f); }
inline float __logf(float x) { return __log2f(x) * 0.6931471806f; }
inline float __log10f(float x) { return __log2f(x) * 0.3010299957f; }
inline float __powf(float x, float y) { return __wb_exp2(y * __log2f(x)); }
