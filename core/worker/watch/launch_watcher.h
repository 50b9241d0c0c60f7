#pragma once

#include "core/compute/kernel.h"
#include "core/model/plan/step_walk.h"
#include "core/worker/buffer_store.h"
#include "core/worker/watch/device_log.h"
#include "core/worker/watch/shadow_layout.h"

#include <list>
#include <thread>

namespace kernelscope {

/// Builds rewritten programs, and keeps the latest few for further passes and inputs.
class WatchedPrograms {
public:
    /// Throws where the driver refuses it.
    Runtime build(const Runtime& runtime, const WatchedProgram& program, const quirks::Treatment& treatment);

private:
    std::list<std::pair<QString, Runtime>> m_built;
};

/// Gives the launches of one watched run their shadows and their log. Belongs to the worker's serving thread.
class LaunchWatcher {
public:
    /// `runtime` has the rewritten program. The time starts now.
    LaunchWatcher(const Runtime& runtime, protocol::Watch watch, DeviceLimits limits,
                  quirks::Treatment treatment);
    LaunchWatcher(const LaunchWatcher&) = delete;

    Kernel& kernel(const QString& name);
    /// For the launches that follow: their frame, or -1, and the size of all the job's buffers.
    void prepare(qint64 frame, qint64 bufferBytes);
    /// Sets the arguments that follow the kernel's own, and gives the local size to launch with.
    const Shape& bind(const CurrentLaunch& launch, const QList<qint64>& rounds, BufferStore& buffers);

    /// Any thread may call these two.
    void stop() { m_log.stop(); }
    bool isStopped() const { return m_log.isStopped(); }
    WatchLog finish();

private:
    struct Planned {
        qint64 serial = 0;
        WatchedLaunch launch;
        std::optional<ShadowLayout> layout;
    };

    void plan(Planned& planned, const CurrentLaunch& launch, BufferStore& buffers);
    void clear(const cl::Buffer& shadow) const;

    const Runtime m_runtime;
    const protocol::Watch m_watch;
    const DeviceLimits m_limits;
    const quirks::Treatment m_treatment;
    std::map<QString, Kernel> m_kernels;
    /// The last few plans of launches.
    std::list<Planned> m_planned;
    /// Each launch takes as many as it writes buffers. Its stamp tells its own words from those of earlier
    /// ones.
    QList<std::pair<cl::Buffer, qint64>> m_shadows;
    DeviceLog m_log;
    WatchLog m_result;
    qint64 m_launches = 0;
    qint64 m_frame = -1;
    qint64 m_room = 0;
    std::jthread m_timer;
};

} // namespace kernelscope
