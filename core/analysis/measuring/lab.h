#pragma once

#include "core/engine/engine.h"

#include <map>
#include <mutex>
#include <thread>

namespace kernelscope {

/// Engines for a measurement that waits for one run after another. Any thread may call it.
class Lab {
public:
    /// Thrown in the measuring thread after stop().
    struct Stopped {};
    using Watcher = std::function<void(const RunEvent&)>;

    /// Blocks. Runs in different lanes have engines of their own, and may overlap.
    Outcome run(RunRequest request, const Watcher& watch = {}, int lane = 0);
    /// For long work between runs.
    void checkpoint() const;
    /// Never waits.
    void stop();
    /// Ends the workers, which hold the devices' memory.
    void close();

private:
    std::mutex m_mutex;
    std::atomic<bool> m_stopped = false;
    std::map<int, Engine> m_engines;
};

/// Gives a measurement a thread and a Lab, and streams what it finds. Belongs to one thread.
class Study {
public:
    ~Study() { stop(); }

    /// `work(lab, sender)` may throw an Error, which fails the stream. Stops any earlier work, and waits for
    /// it.
    template <class Event, class Work>
    Stream<Event> start(Work work) {
        auto ends = makeStream<Event>();
        stop();
        m_lab = std::make_shared<Lab>();
        m_thread = std::jthread([work = std::move(work), sender = std::move(ends.first), lab = m_lab] {
            try {
                work(*lab, sender);
            } catch (const Error& error) {
                sender.fail(error);
            } catch (const std::bad_alloc&) {
                sender.fail(
                    Error(Error::Kind::Input, "The machine ran out of memory. Choose smaller sizes."));
            } catch (const Lab::Stopped&) {
                lab->stop();
            }
            lab->close();
        });
        return std::move(ends.second);
    }

    /// The stream ends soon after.
    void stop() { m_lab->stop(); }

private:
    std::shared_ptr<Lab> m_lab = std::make_shared<Lab>();
    std::jthread m_thread;
};

} // namespace kernelscope
