// Many threads send, fail, cancel, drop and join at random, under a sanitizer.
#include "core/compute/executor.h"

#include <QCoreApplication>
#include <QEventLoop>

#include <iostream>
#include <random>
#include <thread>

using namespace kernelscope;

namespace {

enum class Ending { Finish, Fail, Cancel, CancelFromOutside, Drop };

struct Numbered {
    int task;
    std::unique_ptr<int> number;
};

void require(bool condition, const char* rule) {
    if (!condition)
        qFatal("Broken: %s", rule);
}

/// One stream from its start to one of the endings.
class Round {
public:
    static constexpr int tasks = 6;
    static constexpr int itemsOfATask = 100;

    Round(Executor& executor, std::mt19937& random)
        : m_ending(Ending(random() % 5)), m_turningPoint(int(1 + random() % itemsOfATask)) {
        m_stream = executor.execute<Numbered>(
            {.capacity = random() % 9},
            [ending = m_ending, at = m_turningPoint, captured = m_captured](Task<Numbered>& task) {
                const bool endless = ending != Ending::Finish;
                for (int i = 0;
                     (endless || i < itemsOfATask) && task.send({task.id(), std::make_unique<int>(i)}); ++i) {
                    if (ending == Ending::Fail && i == at)
                        throw std::runtime_error("on purpose");
                    if (i > itemsOfATask)
                        std::this_thread::sleep_for(std::chrono::microseconds(100));
                }
            });
    }

    void pull() {
        try {
            while (auto item = m_stream.next())
                take(*item);
            end(false);
        } catch (const Error&) {
            end(true);
        }
    }

    void listen() {
        QEventLoop loop;
        m_stream.connect(
            &loop,
            [&](Numbered item) {
                if (take(item))
                    loop.quit();
            },
            [&](const std::optional<Error>& error) {
                m_failed = error.has_value();
                loop.quit();
            });
        loop.exec();
        end(m_failed);
    }

private:
    /// Whether it has stopped the stream.
    bool take(const Numbered& item) {
        require(!m_stopped, "nothing arrives after a cancel");
        require(*item.number == m_next[item.task]++, "each task's items arrive once, in order");
        if (++m_received != m_turningPoint)
            return false;
        if (m_ending == Ending::CancelFromOutside)
            m_outsider = std::jthread([this] { m_stream.cancel(); });
        else if (m_ending == Ending::Cancel)
            m_stream.cancel();
        else if (m_ending == Ending::Drop)
            m_stream = {};
        m_stopped = m_ending == Ending::Cancel || m_ending == Ending::Drop;
        return m_ending >= Ending::Cancel;
    }

    void end(bool failed) {
        require(failed == (m_ending == Ending::Fail), "an error arrives exactly when a task threw");
        require(m_ending != Ending::Finish || m_received == tasks * itemsOfATask, "no item is lost");
        m_outsider = {};
        m_stream.join();
        require(m_ending == Ending::Drop || m_captured.use_count() == 1, "join outlasts the closure");
    }

    const Ending m_ending;
    const int m_turningPoint;
    const std::shared_ptr<int> m_captured = std::make_shared<int>();
    std::array<int, tasks> m_next = {};
    int m_received = 0;
    bool m_stopped = false;
    bool m_failed = false;
    Stream<Numbered> m_stream;
    std::jthread m_outsider;
};

// Qt is not built with ThreadSanitizer, which therefore cannot see that its event queue is locked.
#ifdef __SANITIZE_THREAD__
constexpr bool withSignals = false;
#else
constexpr bool withSignals = true;
#endif

} // namespace

/// PoCL and LLVM keep their tables until the process ends.
extern "C" const char* __lsan_default_suppressions() {
    return "leak:libpocl\nleak:libLLVM\nleak:libOpenCL\nleak:libhwloc\n";
}

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    Executor executor{Runtime(findDevice({.types = DeviceType::Cpu}))};
    executor.setConcurrency(Round::tasks);
    constexpr int consumers = 4;
    constexpr int rounds = 60;
    {
        std::array<std::jthread, consumers> threads;
        for (int seed = 0; seed < consumers; ++seed)
            threads[seed] = std::jthread([&executor, seed] {
                std::mt19937 random(seed);
                for (int i = 0; i < rounds; ++i) {
                    Round round(executor, random);
                    if (withSignals && i % 2)
                        round.listen();
                    else
                        round.pull();
                }
            });
    }
    std::cout << consumers * rounds << " streams of " << Round::tasks << " tasks ended as they should\n";
}
