#pragma once

#include "maps.h"

#include <numeric>

namespace kernelscope {

namespace detail {
/// `count` divided among `parts` in proportion to `weights`, or equally without them.
std::vector<std::size_t> apportion(std::size_t count, std::size_t parts, std::vector<double> weights);
} // namespace detail

/// One array in consecutive parts on several devices, of any platforms. A map, zip or reduce of it runs on
/// all at once, and `i` counts through the whole. Any thread may use it.
template <Numeric T>
class Spread {
public:
    /// Each runtime gets a share in proportion to its weight; equal shares without `weights`.
    Spread(const std::vector<Runtime>& runtimes, std::span<const T> values,
           const std::vector<double>& weights = {}) {
        for (const std::size_t share : detail::apportion(values.size(), runtimes.size(), weights)) {
            m_parts.emplace_back(runtimes[m_parts.size()], values.first(share));
            values = values.subspan(share);
        }
    }
    explicit Spread(std::vector<Buffer<T>> parts) : m_parts(std::move(parts)) {}

    const std::vector<Buffer<T>>& parts() const { return m_parts; }
    std::size_t size() const {
        return std::accumulate(m_parts.begin(), m_parts.end(), std::size_t(0),
                               [](std::size_t sum, const Buffer<T>& part) { return sum + part.size(); });
    }

    std::vector<T> read() const {
        std::vector<T> values(size());
        for (std::span<T> rest = values; const Buffer<T>& part : m_parts) {
            waitFor(part.enqueueRead(rest.first(part.size())));
            rest = rest.subspan(part.size());
        }
        return values;
    }

private:
    std::vector<Buffer<T>> m_parts;
};

namespace detail {

template <class Result, class First, class... Others>
Spread<Result> mapParts(const QString& expression, std::initializer_list<Operand> operands,
                        const First& first, const Others&... others) {
    if (((others.parts().size() != first.parts().size()) || ...))
        refuse("The two arrays of a zip must be spread alike.");
    std::vector<Buffer<Result>> parts;
    for (std::size_t firstIndex = 0; const auto& part : first.parts()) {
        [[maybe_unused]] const std::size_t index = parts.size();
        parts.emplace_back(part.runtime(), part.size(), BufferFlag::Uninitialized);
        runElementwise(parts.back().raw(), {&part.raw(), &others.parts()[index].raw()...}, expression,
                       operands, firstIndex);
        // A driver may otherwise hold the launch back until its result is read, one device after another.
        guarded([&] { part.runtime().queue().flush(); });
        firstIndex += part.size();
    }
    return Spread<Result>(std::move(parts));
}

} // namespace detail

template <class Result = void, class T, class... Values>
    requires detail::Operands<Values...>
[[nodiscard]] auto map(const Spread<T>& in, const QString& expression, const Values&... values) {
    return detail::mapParts<detail::ResultOf<Result, T>>(expression, {detail::Operand(values)...}, in);
}

template <class T>
[[nodiscard]] Spread<T> map(const Spread<T>& in, Operation operation, const T& value) {
    return map(in, detail::operationText(operation, detail::Operand(value)), value);
}

template <class Result = void, class X, class Y, class... Values>
    requires detail::Operands<Values...>
[[nodiscard]] auto zip(const Spread<X>& x, const Spread<Y>& y, const QString& expression,
                       const Values&... values) {
    return detail::mapParts<detail::ResultOf<Result, X>>(expression, {detail::Operand(values)...}, x, y);
}

template <class Result = void, class T>
auto reduce(const Spread<T>& in, const QString& expression, const detail::ResultOf<Result, T>& initial) {
    std::vector<detail::RawBuffer> parts;
    for (const Buffer<T>& part : in.parts())
        parts.push_back(part.raw());
    return detail::reduceParts(parts, expression, initial);
}

} // namespace kernelscope
