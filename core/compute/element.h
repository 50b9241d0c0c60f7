#pragma once

#include "vector.h"

#include <QFloat16>
#include <QString>

#include <optional>
#include <vector>

namespace kernelscope {

/// What can lie in a buffer or be passed to a kernel: numbers, vectors and plain structs.
/// std::byte stands for data whose type is known only at run time, and fits any pointer argument.
template <class T>
concept Element = std::is_trivially_copyable_v<T> && !std::is_pointer_v<T> && !std::is_array_v<T> &&
                  !std::is_const_v<T> && !std::same_as<T, bool> && !std::same_as<T, long double>;

namespace detail {

/// An element type as a run-time value.
struct ElementType {
    enum Kind { Signed, Unsigned, Floating, Struct, Bytes };

    Kind kind = Bytes;
    std::size_t size = 1;
    int lanes = 1;

    bool operator==(const ElementType&) const = default;
    constexpr bool isNumeric() const { return kind < Struct; }
    /// As in OpenCL C, "float4", or else "a struct of 48 bytes".
    QString name() const;

    /// Every scalar and vector type of OpenCL C.
    static const std::vector<ElementType>& builtIns();
    static std::optional<ElementType> builtIn(const QString& name);
};

template <class T>
constexpr ElementType elementType() {
    if constexpr (std::same_as<T, std::byte>)
        return {};
    else if constexpr (std::is_enum_v<T>)
        return elementType<std::underlying_type_t<T>>();
    else if constexpr (std::floating_point<T> || std::same_as<T, qfloat16>)
        return {ElementType::Floating, sizeof(T)};
    else if constexpr (std::integral<T>)
        return {std::is_signed_v<T> || std::same_as<T, char> ? ElementType::Signed : ElementType::Unsigned,
                sizeof(T)};
    else if constexpr (requires { requires std::same_as<T, Vector<typename T::value_type, T::lanes>>; })
        return {elementType<typename T::value_type>().kind, sizeof(T), T::lanes};
    else if constexpr (std::is_union_v<T> &&
                       requires { requires std::is_array_v<decltype(T::s)>; }) // cl_float4 and its kin
        return {elementType<std::remove_extent_t<decltype(T::s)>>().kind, sizeof(T),
                std::extent_v<decltype(T::s)>};
    else
        return {ElementType::Struct, sizeof(T)};
}

} // namespace detail

/// An element that OpenCL C can compute with.
template <class T>
concept Numeric = Element<T> && detail::elementType<T>().isNumeric();

} // namespace kernelscope
