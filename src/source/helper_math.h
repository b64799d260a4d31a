// Stands in for the header of this name in NVIDIA's samples: arithmetic on vectors, one element at a time.
#pragma once
#define __WARPBOOK_EACH2(F, ...) {F(x, __VA_ARGS__), F(y, __VA_ARGS__)}
#define __WARPBOOK_EACH3(F, ...) {F(x, __VA_ARGS__), F(y, __VA_ARGS__), F(z, __VA_ARGS__)}
#define __WARPBOOK_EACH4(F, ...) {F(x, __VA_ARGS__), F(y, __VA_ARGS__), F(z, __VA_ARGS__), F(w, __VA_ARGS__)}
#define __WARPBOOK_BOTH(m, OP) a.m OP b.m
#define __WARPBOOK_CALL1(m, F) F(a.m)
#define __WARPBOOK_CALL2(m, F) F(a.m, b.m)
#define __WARPBOOK_SAME(m, value) value
#define __WARPBOOK_OPERATOR(T, N, OP) \
    inline T##N operator OP(T##N a, T##N b) { return __WARPBOOK_EACH##N(__WARPBOOK_BOTH, OP); } \
    inline T##N operator OP(T##N a, T b) { return a OP make_##T##N(b); } \
    inline T##N operator OP(T a, T##N b) { return make_##T##N(a) OP b; } \
    template <class B> inline void operator OP##=(T##N& a, B b) { a = a OP b; }
#define __WARPBOOK_VECTOR(T, N) \
    inline T##N make_##T##N(T all) { return __WARPBOOK_EACH##N(__WARPBOOK_SAME, all); } \
    __WARPBOOK_OPERATOR(T, N, +) __WARPBOOK_OPERATOR(T, N, -) __WARPBOOK_OPERATOR(T, N, *) __WARPBOOK_OPERATOR(T, N, /) \
    inline T##N operator-(T##N a) { return __WARPBOOK_EACH##N(__WARPBOOK_CALL1, -); } \
    inline T##N min(T##N a, T##N b) { return __WARPBOOK_EACH##N(__WARPBOOK_CALL2, min); } \
    inline T##N max(T##N a, T##N b) { return __WARPBOOK_EACH##N(__WARPBOOK_CALL2, max); } \
    inline T##N clamp(T##N a, T##N low, T##N high) { return max(low, min(a, high)); } \
    inline T##N clamp(T##N a, T low, T high) { return clamp(a, make_##T##N(low), make_##T##N(high)); }
#define __WARPBOOK_FAMILY_MATH(T) \
    __WARPBOOK_VECTOR(T, 2) __WARPBOOK_VECTOR(T, 3) __WARPBOOK_VECTOR(T, 4) \
    inline T clamp(T a, T low, T high) { return max(low, min(a, high)); } \
    inline T##2 make_##T##2(T##3 a) { return {a.x, a.y}; } \
    inline T##3 make_##T##3(T##4 a) { return {a.x, a.y, a.z}; } \
    inline T##3 make_##T##3(T##2 a, T z = 0) { return {a.x, a.y, z}; } \
    inline T##4 make_##T##4(T##3 a, T w = 0) { return {a.x, a.y, a.z, w}; } \
    inline T dot(T##2 a, T##2 b) { return a.x * b.x + a.y * b.y; } \
    inline T dot(T##3 a, T##3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; } \
    inline T dot(T##4 a, T##4 b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }
#define __WARPBOOK_GEOMETRY(N) \
    inline float length(float##N a) { return sqrtf(dot(a, a)); } \
    inline float##N normalize(float##N a) { return a * rsqrtf(dot(a, a)); } \
    inline float##N lerp(float##N a, float##N b, float t) { return a + t * (b - a); } \
    inline float##N fminf(float##N a, float##N b) { return min(a, b); } \
    inline float##N fmaxf(float##N a, float##N b) { return max(a, b); } \
    inline float##N fabs(float##N a) { return __WARPBOOK_EACH##N(__WARPBOOK_CALL1, fabsf); } \
    inline float##N floorf(float##N a) { return __WARPBOOK_EACH##N(__WARPBOOK_CALL1, floorf); }
__WARPBOOK_FAMILY_MATH(float) __WARPBOOK_FAMILY_MATH(int) __WARPBOOK_FAMILY_MATH(uint)
__WARPBOOK_GEOMETRY(2) __WARPBOOK_GEOMETRY(3) __WARPBOOK_GEOMETRY(4)
inline float lerp(float a, float b, float t) { return a + t * (b - a); }
inline float3 cross(float3 a, float3 b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
