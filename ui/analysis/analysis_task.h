#pragma once

#include "core/engine/engine.h"
#include "ui/widgets/background_task.h"

#include <stop_token>

namespace kernelscope {

class Workbench;

/// Runs a blocking analysis off the UI thread. A new one stops the one before, of which nothing more is
/// heard; so does the task's end. UI thread.
class AnalysisTask {
public:
    ~AnalysisTask() { stop(); }

    /// `work(stop_token)` runs on another thread; then `done(result)` or `failed(Error)` runs on this one.
    template <class Work, class Done, class Failed>
    void start(Work work, Done done, Failed failed) {
        stop();
        m_stop = {};
        const std::stop_token token = m_stop.get_token();
        m_task.start(
            [=]() -> std::function<void()> {
                try {
                    return [done, result = work(token)] { done(result); };
                } catch (const Error& error) {
                    return [failed, error] { failed(error); };
                } catch (const std::bad_alloc&) {
                    return [failed] {
                        failed(Error(Error::Kind::Input,
                                     "The machine ran out of memory. Choose smaller sizes."));
                    };
                }
            },
            [token](const std::function<void()>& reply) {
                if (!token.stop_requested())
                    reply();
            });
    }

    void stop() { m_stop.request_stop(); }

private:
    BackgroundTask m_task;
    std::stop_source m_stop;
};

/// The document as it stands, for use on another thread.
class JobSnapshot {
public:
    explicit JobSnapshot(Workbench& bench);

    /// Throws where the job file has a mistake. A bare source may have been edited since its form was made,
    /// so it is built again, on the ticked device or the simulator. Blocks.
    RunRequest forDevice(Engine& engine, const std::stop_token& stop) const;
    RunRequest forSimulator(const std::stop_token& stop) const;

    /// Would give the same results.
    bool isLike(const JobSnapshot& other) const;

private:
    RunRequest m_request;
    bool m_inferred;
    std::optional<Error> m_error;
};

} // namespace kernelscope
