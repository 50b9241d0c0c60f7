#pragma once

#include "core/analysis/tasks/long_task.h"

#include <QObject>

class QAction;

namespace kernelscope {

class Workbench;

/// Runs the window's measurements, one at a time, since they would disturb each other. UI thread.
class Measurer : public QObject {
    Q_OBJECT
public:
    explicit Measurer(Workbench& bench);

    /// The open job on `devices`. Throws where it cannot run.
    RunRequest request(const QList<DeviceInfo>& devices) const;

    /// Stops the ordinary run, and does `work(context, sender)` on another thread. `owner` gets the events.
    template <class Event, class Work, class OnEvent>
    void start(QWidget* owner, const QString& activity, Work work, OnEvent onEvent) {
        begin(owner, activity);
        const auto events = std::make_shared<Stream<Event>>(m_task.start<Event>(std::move(work)));
        m_events = events;
        events->connect(
            this,
            [this, onEvent](const Event& event) {
                onEvent(event);
                emit progressed(m_task.progress().value_or(0));
            },
            [this](const std::optional<Error>& error) { end(error); });
    }
    /// What has been found so far stays.
    void stop();

    bool isBusy() const { return m_owner != nullptr; }
    /// Disables `action` while a measurement runs.
    void guard(QAction* action);
    /// A progress bar with Stop, which is hidden unless `owner` is measuring.
    QWidget* makeProgress(QWidget* owner);

signals:
    void busyChanged();
    void progressed(double fraction);
    void ended(QWidget* owner, const std::optional<kernelscope::Error>& error);

private:
    void begin(QWidget* owner, const QString& activity);
    void end(const std::optional<Error>& error);

    Workbench& m_bench;
    LongTask m_task;
    std::shared_ptr<void> m_events;
    QWidget* m_owner = nullptr;
    QString m_activity;
};

} // namespace kernelscope
