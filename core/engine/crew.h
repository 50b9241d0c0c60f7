#pragma once

#include "core/engine/block_pool.h"
#include "core/engine/worker.h"
#include "core/stream/sender.h"

#include <atomic>

namespace kernelscope {

/// How other threads end the run in progress.
struct Interruption {
    enum Reason { None, Replaced, Stopped, ShuttingDown };

    std::atomic<Reason> reason = None;
    os::Doorbell doorbell;
};

/// Thrown through a run that ends early for another reason than a plain Error.
struct RunEnded {
    Status status = Status::Cancelled;
    std::optional<Error> error;
};

/// The workers of one run, as the run sees them: requests go out, and waiting for a reply also forwards
/// printf and throws when the run must end. Belongs to the engine's thread.
class Crew {
public:
    struct Answer {
        int device = 0;
        protocol::Reply reply;
    };

    Crew(QList<Worker*> workers, QList<DeviceInfo> devices, Interruption& interruption,
         Sender<RunEvent> events);

    int size() const { return int(m_workers.size()); }
    void send(int device, const protocol::Request& request) { m_workers[device]->send(request); }

    /// The next reply of any device, or nothing once `until` has passed. A Failed is thrown.
    std::optional<Answer> next(double until = std::numeric_limits<double>::infinity());
    /// Waits until no request is outstanding, and gives the replies in the order of the devices.
    QList<Answer> awaitAll();

    /// Lets every worker map `block`, and unmap those that `pool` has freed. Await it before timing anything.
    void share(const Block& block, const BlockPool& pool);

    /// Building is over: from now on the kernel is to blame for a crash, and the timeout counts.
    void startRunning(double timeoutSeconds);
    /// Throws where the run was stopped or is out of time.
    void checkpoint() const;

    /// Brings the workers to rest, killing those that do not yield, and forwards their last output.
    void settle(bool verified);

private:
    std::optional<Answer> poll(int device);
    void wait(double until);
    void forwardOutput(int device, bool all);
    void forwardLines(int device, QByteArray lines, bool fromDriver);
    void warnOfDroppedLines(int device, qint64 printed);
    [[noreturn]] void reportLoss(int device);

    QList<Worker*> m_workers;
    QList<DeviceInfo> m_devices;
    Interruption& m_interruption;
    Sender<RunEvent> m_events;
    bool m_running = false;
    double m_allowedSeconds;
    double m_deadline;
    int m_turn = 0;
    /// Bytes of printf, and of the drivers' messages.
    std::array<qint64, 2> m_forwarded{};
    /// Bytes of printf from each GPU.
    QMap<int, qint64> m_printed;
    QByteArray m_lastWords;
};

/// The reply as a `Wanted`; a worker that answers something else is damaged.
template <class Wanted>
const Wanted& replyAs(const Crew::Answer& answer) {
    if (const auto* reply = std::get_if<Wanted>(&answer.reply))
        return *reply;
    throw RunEnded{Status::Crashed, Error(Error::Kind::Device, "A worker answered out of turn.")};
}

} // namespace kernelscope
