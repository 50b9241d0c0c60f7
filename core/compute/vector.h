#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <type_traits>

namespace kernelscope {

namespace detail {

/// Integers are computed in an unsigned type that C++ does not promote, where overflow is defined.
template <class T>
using Wrapped = std::conditional_t<std::integral<T>, std::uint64_t, T>;

constexpr int storedLanes(int lanes) {
    return lanes == 3 ? 4 : lanes;
}

} // namespace detail

/// An OpenCL scalar (N = 1) or vector with the device's size and alignment: three lanes take the room of
/// four. Arithmetic is by lane, and integers wrap. An integer divided by zero gives zero.
template <class T, int N>
    requires(std::is_arithmetic_v<T> && (N == 1 || N == 2 || N == 3 || N == 4 || N == 8 || N == 16))
class alignas(sizeof(T) * detail::storedLanes(N)) Vector {
public:
    using value_type = T;
    static constexpr int lanes = N;

    constexpr Vector() = default;
    /// The same value in every lane.
    constexpr Vector(T value) {
        for (int i = 0; i < N; ++i)
            m_lanes[i] = value;
    }
    template <std::convertible_to<T>... Values>
        requires(N > 1 && sizeof...(Values) == N)
    constexpr Vector(Values... values) : m_lanes{static_cast<T>(values)...} {}

    constexpr explicit operator T() const
        requires(N == 1)
    {
        return m_lanes[0];
    }
    constexpr T& operator[](int lane) { return m_lanes[lane]; }
    constexpr T operator[](int lane) const { return m_lanes[lane]; }
    constexpr const T* begin() const { return m_lanes.data(); }
    constexpr const T* end() const { return m_lanes.data() + N; }

    friend constexpr bool operator==(const Vector& a, const Vector& b) {
        // The fourth lane of three is padding, in which a device may leave anything.
        for (int i = 0; i < N; ++i)
            if (a[i] != b[i])
                return false;
        return true;
    }

    friend constexpr Vector operator+(const Vector& a, const Vector& b) {
        return byLane(a, b, [](Wide x, Wide y) { return x + y; });
    }
    friend constexpr Vector operator-(const Vector& a, const Vector& b) {
        return byLane(a, b, [](Wide x, Wide y) { return x - y; });
    }
    friend constexpr Vector operator*(const Vector& a, const Vector& b) {
        return byLane(a, b, [](Wide x, Wide y) { return x * y; });
    }
    friend constexpr Vector operator/(const Vector& a, const Vector& b) { return byLane(a, b, quotient); }
    friend constexpr Vector operator%(const Vector& a, const Vector& b)
        requires std::integral<T>
    {
        return byLane(a, b, [](T x, T y) { return y == 0 || isMinusOne(y) ? 0 : x % y; });
    }
    friend constexpr Vector operator&(const Vector& a, const Vector& b)
        requires std::integral<T>
    {
        return byLane(a, b, [](T x, T y) { return x & y; });
    }
    friend constexpr Vector operator|(const Vector& a, const Vector& b)
        requires std::integral<T>
    {
        return byLane(a, b, [](T x, T y) { return x | y; });
    }
    friend constexpr Vector operator^(const Vector& a, const Vector& b)
        requires std::integral<T>
    {
        return byLane(a, b, [](T x, T y) { return x ^ y; });
    }
    friend constexpr Vector operator<<(const Vector& a, const Vector& b)
        requires std::integral<T>
    {
        return byLane(a, b, [](Wide x, Wide y) { return x << (y & shiftMask); });
    }
    friend constexpr Vector operator>>(const Vector& a, const Vector& b)
        requires std::integral<T>
    {
        return byLane(a, b, [](T x, Wide y) { return x >> (y & shiftMask); });
    }
    constexpr Vector operator~() const
        requires std::integral<T>
    {
        return *this ^ T(-1);
    }
    constexpr Vector operator-() const { return *this * T(-1); }

    constexpr Vector& operator+=(const Vector& other) { return *this = *this + other; }
    constexpr Vector& operator-=(const Vector& other) { return *this = *this - other; }
    constexpr Vector& operator*=(const Vector& other) { return *this = *this * other; }
    constexpr Vector& operator/=(const Vector& other) { return *this = *this / other; }
    constexpr Vector& operator%=(const Vector& other)
        requires std::integral<T>
    {
        return *this = *this % other;
    }

private:
    using Wide = detail::Wrapped<T>;
    // OpenCL C shifts by the count modulo the width, after promoting a scalar (but no vector) to int.
    static constexpr unsigned shiftMask = (N == 1 && sizeof(T) < 4 ? 4 : sizeof(T)) * 8 - 1;

    static constexpr bool isMinusOne(T value) { return std::is_signed_v<T> && value == T(-1); }

    static constexpr T quotient(T x, T y) {
        if (std::integral<T> && y == 0)
            return 0;
        if (std::integral<T> && isMinusOne(y))
            return (-Vector(x))[0];
        return x / y;
    }

    template <class Function>
    static constexpr Vector byLane(const Vector& a, const Vector& b, Function function) {
        Vector result;
        for (int i = 0; i < N; ++i)
            result[i] = static_cast<T>(function(a[i], b[i]));
        return result;
    }

    std::array<T, detail::storedLanes(N)> m_lanes = {};
};

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define KERNELSCOPE_VECTORS(Name, T)                                                                         \
    using Name = Vector<T, 1>;                                                                               \
    using Name##2 = Vector<T, 2>;                                                                            \
    using Name##3 = Vector<T, 3>;                                                                            \
    using Name##4 = Vector<T, 4>;                                                                            \
    using Name##8 = Vector<T, 8>;                                                                            \
    using Name##16 = Vector<T, 16>
// NOLINTEND(bugprone-macro-parentheses)

/// These have their own namespace, since names such as Int8 are common in other libraries.
namespace types {
KERNELSCOPE_VECTORS(Char, std::int8_t);
KERNELSCOPE_VECTORS(Uchar, std::uint8_t);
KERNELSCOPE_VECTORS(Short, std::int16_t);
KERNELSCOPE_VECTORS(Ushort, std::uint16_t);
KERNELSCOPE_VECTORS(Int, std::int32_t);
KERNELSCOPE_VECTORS(Uint, std::uint32_t);
KERNELSCOPE_VECTORS(Long, std::int64_t);
KERNELSCOPE_VECTORS(Ulong, std::uint64_t);
KERNELSCOPE_VECTORS(Float, float);
KERNELSCOPE_VECTORS(Double, double);
} // namespace types

#undef KERNELSCOPE_VECTORS

} // namespace kernelscope
