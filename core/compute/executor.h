#pragma once

#include "../stream/stream.h"
#include "runtime.h"

#include <future>
#include <list>

namespace kernelscope {

/// What a closure of the Executor works with: the sender of its stream, a runtime and its own number.
template <class T>
class Task {
public:
    Task(Runtime runtime, Sender<T> sender, int id, int count)
        : m_runtime(std::move(runtime)), m_sender(std::move(sender)), m_id(id), m_count(count) {}

    const Runtime& runtime() const { return m_runtime; }
    const Sender<T>& sender() const { return m_sender; }
    /// From 0 to count() - 1.
    int id() const { return m_id; }
    /// How many tasks run this closure.
    int count() const { return m_count; }

    /// Returns false once the task should stop, because nobody listens or another task has failed.
    bool send(T item) const { return m_sender.send(std::move(item)); }
    bool sendAll(std::span<const T> items) const { return m_sender.sendAll(items); }
    bool cancelled() const { return m_sender.cancelled(); }

private:
    Runtime m_runtime;
    Sender<T> m_sender;
    int m_id;
    int m_count;
};

/// Runs closures off the calling thread, and streams what they send. Any thread may use it.
/// Its destructor fails the streams that are still running, and waits for their tasks to return.
class Executor {
public:
    explicit Executor(Runtime runtime) : Executor(std::vector{std::move(runtime)}) {}
    /// Tasks take the runtimes in turn, and the concurrency starts as their number.
    explicit Executor(std::vector<Runtime> runtimes);
    ~Executor();

    /// How many tasks run each later closure, side by side.
    void setConcurrency(int tasks);
    int concurrency() const { return m_concurrency; }

    /// Calls the one `closure` from concurrency() threads. The stream ends when all have returned and the
    /// closure is destroyed, or with the first exception, as an Error.
    template <class T, std::invocable<Task<T>&> Closure>
    [[nodiscard]] Stream<T> execute(StreamOptions options, Closure closure) & {
        const auto channel = std::make_shared<detail::Channel<T>>(options);
        Stream<T> stream(channel);
        // In this order, the sender outlives the closure and all that it captured.
        struct Work {
            Sender<T> sender;
            Closure closure;
        };
        start(channel, [work = std::make_shared<Work>(Work{Sender<T>(channel), std::move(closure)})](
                           const Runtime& runtime, int id, int count) {
            Task<T> task(runtime, work->sender, id, count);
            work->closure(task);
        });
        return stream;
    }

    /// The same, with no limit on the items that wait unread.
    template <class T, std::invocable<Task<T>&> Closure>
    [[nodiscard]] Stream<T> execute(Closure closure) & {
        return execute<T>({}, std::move(closure));
    }

private:
    using Body = std::function<void(const Runtime&, int id, int count)>;
    struct Running {
        std::weak_ptr<detail::ChannelBase> channel;
        std::future<void> thread;
    };

    void start(const std::shared_ptr<detail::ChannelBase>& channel, const Body& body);

    const std::vector<Runtime> m_runtimes;
    std::atomic<int> m_concurrency;
    std::mutex m_mutex;
    std::list<Running> m_running;
};

} // namespace kernelscope
