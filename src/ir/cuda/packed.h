// Arithmetic on the four bytes, or the two halves, of a word: __vadd4 and its relatives.

template <class Part, class Operation> unsigned __wb_each(unsigned x, unsigned y, Operation operation) {
    constexpr int BITS = 8 * sizeof(Part);
    unsigned result = 0;
    for (int shift = 0; shift < 32; shift += BITS) {
        result |= (operation((Part)(x >> shift), (Part)(y >> shift)) & ((1u << BITS) - 1)) << shift;
    }
    return result;
}

template <class Part> int __wb_saturate(int value) {
    constexpr int COUNT = 1 << 8 * sizeof(Part), LEAST = Part(-1) < 0 ? -COUNT / 2 : 0;
    return max(LEAST, min(value, LEAST + COUNT - 1));
}

#define __WB_PACKED(name, Part, result) \
    inline unsigned name(unsigned x, unsigned y) { return __wb_each<Part>(x, y, [](int a, int b) { return result; }); }
#define __WB_PACKED_TEST(name, Part, test) __WB_PACKED(__vcmp##name, Part, -(test)) __WB_PACKED(__vset##name, Part, test)
// `sign` is `s` or `u`, for signed or unsigned parts.
#define __WB_PACKED_WITH_SIGN(sign, N, Part) \
    __WB_PACKED(__vadd##sign##s##N, Part, __wb_saturate<Part>(a + b)) \
    __WB_PACKED(__vsub##sign##s##N, Part, __wb_saturate<Part>(a - b)) \
    __WB_PACKED(__vmin##sign##N, Part, min(a, b)) __WB_PACKED(__vmax##sign##N, Part, max(a, b)) \
    __WB_PACKED(__vabsdiff##sign##N, Part, abs(a - b)) __WB_PACKED(__vavg##sign##N, Part, (a + b + (a + b >= 0)) >> 1) \
    __WB_PACKED_TEST(lt##sign##N, Part, a < b) __WB_PACKED_TEST(le##sign##N, Part, a <= b) \
    __WB_PACKED_TEST(gt##sign##N, Part, a > b) __WB_PACKED_TEST(ge##sign##N, Part, a >= b) \
    inline unsigned __vsad##sign##N(unsigned x, unsigned y) { \
        unsigned sum = 0; \
        __wb_each<Part>(x, y, [&](int a, int b) { return sum += abs(a - b); }); \
        return sum; \
    }
#define __WB_PACKED_OF_SIZE(N, Part) \
    __WB_PACKED_WITH_SIGN(s, N, signed Part) __WB_PACKED_WITH_SIGN(u, N, unsigned Part) \
    __WB_PACKED(__vadd##N, Part, a + b) __WB_PACKED(__vsub##N, Part, a - b) \
    __WB_PACKED(__vhaddu##N, unsigned Part, (a + b) >> 1) \
    __WB_PACKED_TEST(eq##N, Part, a == b) __WB_PACKED_TEST(ne##N, Part, a != b) \
    inline unsigned __vneg##N(unsigned x) { return __vsub##N(0, x); } \
    inline unsigned __vnegss##N(unsigned x) { return __vsubss##N(0, x); } \
    inline unsigned __vabs##N(unsigned x) { return __vabsdiffs##N(x, 0); } \
    inline unsigned __vabsss##N(unsigned x) { return __vmaxs##N(x, __vnegss##N(x)); }
__WB_PACKED_OF_SIZE(2, short) __WB_PACKED_OF_SIZE(4, char)
