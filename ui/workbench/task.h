#pragma once

#include "core/analysis/tasks/long_task.h"
#include "ui/workbench/task_registry.h"

#include <QElapsedTimer>
#include <QPointer>

namespace kernelscope {

/// One of the window's long tasks, such as Check or Tune. It runs its work as a LongTask, calls the handlers
/// on the UI thread, and is listed in the TaskRegistry meanwhile. Starting it again cancels the earlier work.
/// UI thread.
class Task : public QObject {
public:
    enum class Kind {
        Analysis,    ///< Shows its progress, and Stop stops it.
        Measurement, ///< Likewise, and it interrupts the ordinary run to have the devices to itself.
        Automatic,   ///< Brief work that the user did not ask for. It is not shown, and Stop leaves it alone.
    };
    using OnError = std::function<void(const Error&)>;

    /// `activity` is what the user reads while it runs, such as "Tuning…".
    Task(TaskRegistry& registry, Kind kind, QString activity = {},
         LongTask::Workers workers = LongTask::Workers::Close);
    ~Task() override;

    /// Calls `begin`, which chooses devices and starts the work, as soon as the drivers have listed them.
    /// The task counts as running meanwhile. A stop in that time calls `onStopped` instead.
    void
    whenDevicesAreKnown(const std::function<void()>& begin, const std::function<void()>& onStopped = [] {});

    /// For work with one result: `work(context)` returns what `onResult` gets. If the work is stopped before
    /// it has a result, `onStopped` is called instead.
    template <class Work, class OnResult>
    void start(
        Work work, OnResult onResult, const OnError& onError,
        const std::function<void()>& onStopped = [] {}) {
        using Result = std::invoke_result_t<Work, TaskContext&>;
        const auto hasResult = std::make_shared<bool>(false);
        startAndConnect<Result>(
            [work = std::move(work)](TaskContext& context, const Sender<Result>& to) {
                to.send(work(context));
            },
            [hasResult, onResult = std::move(onResult)](const Result& result) {
                *hasResult = true;
                onResult(result);
            },
            [=](const std::optional<Error>& error) {
                if (error)
                    onError(*error);
                else if (!*hasResult)
                    onStopped();
            });
    }

    /// For work that reports as it goes: `work(context, sender)` sends what `onEvent` gets.
    template <class Event, class Work, class OnEvent>
    void stream(Work work, OnEvent onEvent, const OnError& onError) {
        startAndConnect<Event>(std::move(work), std::move(onEvent),
                               [onError](const std::optional<Error>& error) {
                                   if (error)
                                       onError(*error);
                               });
    }

    /// Asks the work to end. The handlers still get what it has found.
    void stop();
    /// Stops the work and calls no more handlers. For results that no longer match the job.
    void cancel();

    Kind kind() const { return m_kind; }
    const QString& activity() const { return m_activity; }
    /// Empty if the work has not reported any.
    std::optional<double> progress() const { return m_task.progress(); }
    double elapsedSeconds() const { return double(m_sinceStart.elapsed()) / 1000; }

private:
    template <class Event, class Work, class OnEvent, class OnEnd>
    void startAndConnect(Work work, OnEvent onEvent, OnEnd onEnd) {
        const auto events = std::make_shared<Stream<Event>>(m_task.start<Event>(std::move(work)));
        m_events = events;
        events->connect(this, std::move(onEvent),
                        [this, onEnd = std::move(onEnd)](const std::optional<Error>& error) {
                            m_registry->remove(this);
                            onEnd(error);
                        });
        m_sinceStart.start();
        m_registry->add(this);
    }

    QPointer<TaskRegistry> m_registry;
    Kind m_kind;
    QString m_activity;
    LongTask m_task;
    /// The Stream of the latest work, whatever its type of event.
    std::shared_ptr<void> m_events;
    QElapsedTimer m_sinceStart;
    /// These are set while it waits for the devices.
    QMetaObject::Connection m_waiting;
    std::function<void()> m_onWaitStopped;
};

} // namespace kernelscope
