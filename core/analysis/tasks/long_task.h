#pragma once

#include "core/analysis/tasks/task_context.h"

namespace kernelscope {

/// Runs an analysis on another thread, and streams what it finds. One thread owns the LongTask, and no call
/// makes that thread wait, not even the destructor. The application waits for stopped work when it ends.
class LongTask {
public:
    /// What becomes of the workers when the work ends. Warm ones make the next start quick, but hold the
    /// devices' memory until the LongTask is destroyed.
    enum class Workers { Close, KeepWarm };

    explicit LongTask(Workers workers = Workers::Close);
    LongTask(const LongTask&) = delete;
    LongTask& operator=(const LongTask&) = delete;
    /// Stops the work.
    ~LongTask();

    /// Stops any earlier work, and calls `work(context, sender)` once that has ended. `work` must own all
    /// that it reads. An Error that it throws fails the stream, and TaskStopped ends it without an error.
    template <class Event, class Work>
    Stream<Event> start(Work work) {
        auto ends = makeStream<Event>();
        const Sender<Event> sender = std::move(ends.first);
        schedule([work = std::move(work), sender](TaskContext& context) { work(context, sender); },
                 [sender](const Error& error) { sender.fail(error); });
        return std::move(ends.second);
    }

    /// The work may still send what it has found, and then the stream ends.
    void stop() { m_context->stop(); }
    /// Whether the latest work was asked to stop.
    bool isStopped() const { return m_context->isStopped(); }
    /// Of the latest work. Empty before its first report.
    std::optional<double> progress() const { return m_context->progress(); }

private:
    struct Shared;

    void schedule(std::function<void(TaskContext&)> work, std::function<void(const Error&)> fail);

    Workers m_workers;
    std::shared_ptr<Shared> m_shared;
    std::shared_ptr<TaskContext> m_context;
};

} // namespace kernelscope
