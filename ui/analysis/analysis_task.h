#pragma once

#include "core/analysis/tasks/long_task.h"

namespace kernelscope {

class Workbench;

/// Runs a blocking analysis off the UI thread. A new one stops the one before, of which nothing more is
/// heard; so does the task's end. UI thread.
class AnalysisTask : public QObject {
public:
    /// `work(context)` runs on another thread; then `done(result)` or `failed(Error)` runs on this one.
    template <class Work, class Done, class Failed>
    void start(Work work, Done done, Failed failed) {
        using Reply = std::function<void()>;
        m_replies = m_task.start<Reply>([=](TaskContext& context, const Sender<Reply>& to) {
            to.send([done, result = work(context)] { done(result); });
        });
        m_replies.connect(
            this, [](const Reply& reply) { reply(); },
            [failed](const std::optional<Error>& error) {
                if (error)
                    failed(*error);
            });
    }

    void stop() {
        m_task.stop();
        m_replies = {};
    }

private:
    LongTask m_task;
    Stream<std::function<void()>> m_replies;
};

/// The document as it stands, for use on another thread.
class JobSnapshot {
public:
    explicit JobSnapshot(Workbench& bench);

    /// Throws where the job file has a mistake. A bare source may have been edited since its form was made,
    /// so it is built again, on the ticked device or the simulator. Blocks.
    RunRequest forDevice(TaskContext& context) const;
    RunRequest forSimulator(TaskContext& context) const;

    /// Would give the same results.
    bool isLike(const JobSnapshot& other) const;

private:
    RunRequest m_request;
    bool m_inferred;
    std::optional<Error> m_error;
};

} // namespace kernelscope
