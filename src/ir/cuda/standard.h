// Stands in for the headers in cuda/std, with the parts that kernels commonly use.

namespace cuda::std {
template <class T, T Value> struct integral_constant {
    static constexpr T value = Value;
    constexpr operator T() const { return Value; }
};
template <bool Value> using bool_constant = integral_constant<bool, Value>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;

#define __WB_TEST_OF_ONE(name) \
    template <class T> constexpr bool name##_v = __##name(T); \
    template <class T> struct name : bool_constant<name##_v<T>> {};
#define __WB_TEST_OF_TWO(name) \
    template <class A, class B> constexpr bool name##_v = __##name(A, B); \
    template <class A, class B> struct name : bool_constant<name##_v<A, B>> {};
__WB_TEST_OF_TWO(is_same) __WB_TEST_OF_TWO(is_base_of) __WB_TEST_OF_TWO(is_convertible)
__WB_TEST_OF_ONE(is_integral) __WB_TEST_OF_ONE(is_floating_point) __WB_TEST_OF_ONE(is_arithmetic)
__WB_TEST_OF_ONE(is_signed) __WB_TEST_OF_ONE(is_unsigned) __WB_TEST_OF_ONE(is_pointer) __WB_TEST_OF_ONE(is_const)
__WB_TEST_OF_ONE(is_enum) __WB_TEST_OF_ONE(is_class) __WB_TEST_OF_ONE(is_trivially_copyable)

#define __WB_CHANGE(name, builtin) \
    template <class T> using name##_t = builtin(T); \
    template <class T> struct name { using type = name##_t<T>; };
__WB_CHANGE(remove_cv, __remove_cv) __WB_CHANGE(remove_const, __remove_const) __WB_CHANGE(decay, __decay)
__WB_CHANGE(remove_reference, __remove_reference_t) __WB_CHANGE(remove_pointer, __remove_pointer)
__WB_CHANGE(make_signed, __make_signed) __WB_CHANGE(make_unsigned, __make_unsigned)

template <bool Condition, class T = void> struct enable_if : __wb_if<Condition, T> {};
template <bool Condition, class T = void> using enable_if_t = typename enable_if<Condition, T>::type;
template <bool Condition, class Yes, class No> struct conditional { using type = Yes; };
template <class Yes, class No> struct conditional<false, Yes, No> { using type = No; };
template <bool Condition, class Yes, class No> using conditional_t = typename conditional<Condition, Yes, No>::type;

template <class T> struct numeric_limits {
    static constexpr bool is_integer = true, is_signed = T(-1) < T(0), has_infinity = false;
    static constexpr int digits = 8 * sizeof(T) - is_signed;
    static constexpr T max() { return ~0ULL >> (64 - digits); }
    static constexpr T min() { return is_signed ? -max() - 1 : 0; }
    static constexpr T lowest() { return min(); }
    static constexpr T epsilon() { return 0; }
    static constexpr T infinity() { return 0; }
};
#define __WB_FLOAT_LIMITS(T, KIND) \
    template <> struct numeric_limits<T> { \
        static constexpr bool is_integer = false, is_signed = true, has_infinity = true; \
        static constexpr int digits = __##KIND##_MANT_DIG__; \
        static constexpr T max() { return __##KIND##_MAX__; } \
        static constexpr T min() { return __##KIND##_MIN__; } \
        static constexpr T lowest() { return -max(); } \
        static constexpr T epsilon() { return __##KIND##_EPSILON__; } \
        static constexpr T denorm_min() { return __##KIND##_DENORM_MIN__; } \
        static constexpr T infinity() { return __builtin_inf(); } \
        static constexpr T quiet_NaN() { return __builtin_nan(""); } \
    };
__WB_FLOAT_LIMITS(float, FLT) __WB_FLOAT_LIMITS(double, DBL)

using ::size_t, ::ptrdiff_t, ::int8_t, ::int16_t, ::int32_t, ::int64_t, ::uint8_t, ::uint16_t, ::uint32_t, ::uint64_t;
#define __WB_AT_LEAST(bits) \
    using int_least##bits##_t = int##bits##_t; using uint_least##bits##_t = uint##bits##_t; \
    using int_fast##bits##_t = int##bits##_t; using uint_fast##bits##_t = uint##bits##_t;
__WB_AT_LEAST(8) __WB_AT_LEAST(16) __WB_AT_LEAST(32) __WB_AT_LEAST(64)
using intmax_t = int64_t;
using uintmax_t = uint64_t;
using nullptr_t = decltype(nullptr);
template <class...> using void_t = void;
template <class T> T&& declval();
template <class T> constexpr remove_reference_t<T>&& move(T&& value) { return static_cast<remove_reference_t<T>&&>(value); }
template <class T> constexpr T&& forward(remove_reference_t<T>& value) { return static_cast<T&&>(value); }
template <class T, class New> constexpr T exchange(T& object, New&& value) {
    T old = object;
    object = value;
    return old;
}
template <class T> constexpr void swap(T& a, T& b) { b = exchange(a, b); }

#define __WB_FUNCTION_OBJECT(name, OP) \
    template <class T = void> struct name { \
        template <class A, class B> constexpr auto operator()(const A& a, const B& b) const { return a OP b; } \
    };
__WB_FUNCTION_OBJECT(plus, +) __WB_FUNCTION_OBJECT(minus, -) __WB_FUNCTION_OBJECT(multiplies, *)
__WB_FUNCTION_OBJECT(less, <) __WB_FUNCTION_OBJECT(greater, >) __WB_FUNCTION_OBJECT(equal_to, ==)

template <class First, class Second> struct pair {
    First first{};
    Second second{};
    constexpr pair() = default;
    constexpr pair(First first, Second second) : first(first), second(second) {}
};
template <class First, class Second> constexpr pair<First, Second> make_pair(First first, Second second) { return {first, second}; }

template <class T, size_t Length> struct array {
    T elements[Length];
    static constexpr size_t size() { return Length; }
    constexpr void fill(const T& value) { for (T& element : elements) element = value; }
#define __WB_ARRAY_ACCESS(CONST) \
    constexpr CONST T& operator[](size_t index) CONST { return elements[index]; } \
    constexpr CONST T& front() CONST { return elements[0]; } \
    constexpr CONST T& back() CONST { return elements[Length - 1]; } \
    constexpr CONST T* data() CONST { return elements; } \
    constexpr CONST T* begin() CONST { return elements; } \
    constexpr CONST T* end() CONST { return elements + Length; }
    __WB_ARRAY_ACCESS() __WB_ARRAY_ACCESS(const)
};
}  // namespace cuda::std
