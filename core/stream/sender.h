#pragma once

#include "channel.h"

namespace kernelscope {

/// The producing end of a stream. Copy it freely and use it from any thread; the stream ends when the
/// last copy is destroyed.
template <class T>
class Sender {
public:
    /// A sender that nobody listens to.
    Sender() = default;
    explicit Sender(const std::shared_ptr<detail::Channel<T>>& channel)
        : m_channel(channel.get(), [owner = channel](auto*) { owner->close(); }) {}

    /// Blocks while the stream is full. Returns false once the sender should stop: see cancelled().
    bool send(T item) const { return m_channel && m_channel->push(std::move(item)); }
    /// Sends copies of `items` in order, as many at a time as there is room for.
    bool sendAll(std::span<const T> items) const { return m_channel && m_channel->pushAll(items); }

    /// Whether the stream was cancelled, was dropped or has failed.
    bool cancelled() const { return !m_channel || m_channel->stopped(); }

    /// Ends the stream with `error`, after the items already sent. Only the first error counts.
    void fail(Error error) const {
        if (m_channel)
            m_channel->fail(std::move(error));
    }

private:
    std::shared_ptr<detail::Channel<T>> m_channel;
};

} // namespace kernelscope
