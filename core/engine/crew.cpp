#include "core/engine/crew.h"

#include "core/model/input_limits.h"
#include "core/model/wording.h"

#include <csignal>

namespace kernelscope {
namespace {

constexpr double buildSeconds = 300;
/// How long workers get to yield before they are killed. A replaced run is more patient, since a new worker
/// starts cold, and most of all with a build, which is sure to end.
constexpr double stopGrace = 0.1;
constexpr double replaceGrace = 0.4;
constexpr double replacedBuildGrace = 3;

QString crashCause(int ending) {
    switch (ending) {
    case SIGFPE:
        return "The kernel did an integer division by zero. Look at each / and % whose divisor can be 0.";
    case SIGSEGV:
    case SIGBUS:
        return "The kernel touched memory that is not its own. Usual causes are an index out of range, a "
               "barrier "
               "that only some work-items reach, and a huge private array. Check finds the line.";
    case SIGABRT:
        return "The driver aborted, most often because the kernel wrote outside a buffer. Check finds the "
               "line.";
    case SIGILL:
    case SIGTRAP:
        return "The kernel reached code with undefined behaviour, such as an integer division by zero or a "
               "missing "
               "return. Check may find the line.";
    case SIGKILL: return "The worker process was killed, perhaps because the machine ran out of memory.";
    default: return "The worker process ended unexpectedly.";
    }
}

} // namespace

Crew::Crew(QList<Worker*> workers, QList<DeviceInfo> devices, Interruption& interruption,
           Sender<RunEvent> events)
    : m_workers(std::move(workers)),
      m_devices(std::move(devices)),
      m_interruption(interruption),
      m_events(std::move(events)),
      m_allowedSeconds(buildSeconds),
      m_deadline(os::now() + buildSeconds) {}

void Crew::startRunning(double timeoutSeconds) {
    for (int device = 0; device < size(); ++device)
        forwardOutput(device, true);
    m_running = true;
    m_allowedSeconds = timeoutSeconds;
    m_deadline = timeoutSeconds > 0 ? os::now() + timeoutSeconds : std::numeric_limits<double>::infinity();
}

void Crew::checkpoint() const {
    if (m_interruption.reason != Interruption::None || m_events.cancelled())
        throw RunEnded{};
    if (os::now() < m_deadline)
        return;
    const QString sentence =
        m_running ? "The run did not end within %1. Look for an endless loop, or allow more time."
                  : "The driver did not finish building within %1.";
    throw RunEnded{Status::Timeout, Error(Error::Kind::Device, sentence.arg(secondsText(m_allowedSeconds)))};
}

void Crew::forwardOutput(int device, bool all) {
    // A kernel may print for ever, and Stop must still be noticed.
    constexpr int batchesAtOnce = 256;
    for (const bool fromDriver : {false, true}) {
        os::Capture& capture = fromDriver ? m_workers[device]->errors() : m_workers[device]->output();
        for (int batch = 0; batch < batchesAtOnce; ++batch) {
            const QByteArray lines = capture.takeLines(all);
            if (lines.isEmpty())
                break;
            // While building, drivers only repeat what their log says.
            if (m_running)
                forwardLines(device, lines, fromDriver);
            else if (fromDriver)
                m_lastWords = lines.right(400);
        }
    }
}

void Crew::forwardLines(int device, QByteArray lines, bool fromDriver) {
    qint64& forwarded = m_forwarded.at(int(fromDriver));
    const qint64 room = limits::printfBytes - forwarded;
    if (room < 0)
        return;
    forwarded += lines.size();
    const bool overflows = lines.size() > room;
    if (overflows)
        lines.truncate(lines.lastIndexOf('\n', room) + 1);
    m_events.send(Printed{device, QString::fromUtf8(lines), fromDriver});
    if (!fromDriver && m_devices[device].kind == DeviceKind::Gpu)
        warnOfDroppedLines(device, lines.size());
    if (overflows)
        m_events.send(Note{QString("Only the first %1 of printed output are kept; the rest was dropped.")
                               .arg(bytesText(limits::printfBytes))});
}

/// A GPU's driver does not say when its buffer overflows, and a call takes far more room there than its text.
void Crew::warnOfDroppedLines(int device, qint64 printed) {
    const double buffer = m_devices[device].property("CL_DEVICE_PRINTF_BUFFER_SIZE").toDouble();
    const qint64 before = std::exchange(m_printed[device], m_printed[device] + printed);
    if (const double suspicious = buffer / 16;
        double(before) < suspicious && double(before + printed) >= suspicious)
        m_events.send(
            Note{QString("Some printed lines may have been dropped: %1 has room for %2 in a launch.")
                     .arg(m_devices[device].name, bytesText(buffer))});
}

void Crew::reportLoss(int device) {
    const int ending = m_workers[device]->ending();
    forwardOutput(device, true);
    QString sentence = crashCause(ending);
    if (!m_running && ending != SIGKILL)
        sentence =
            ("The driver crashed while starting or building. Try other build options or another device. " +
             QString::fromUtf8(m_lastWords).trimmed().section('\n', -1))
                .trimmed();
    throw RunEnded{Status::Crashed,
                   Error(m_running ? Error::Kind::Kernel : Error::Kind::Device,
                         QString("%1 (%2: %3)").arg(sentence, m_devices[device].name, endingText(ending)))};
}

std::optional<Crew::Answer> Crew::poll(int device) {
    Worker& worker = *m_workers[device];
    std::optional<protocol::Reply> reply = worker.receive();
    if (!reply) {
        if (worker.isLost())
            reportLoss(device);
        return std::nullopt;
    }
    if (const auto* failed = std::get_if<protocol::Failed>(&*reply)) {
        // Its memory or its driver can no longer be trusted.
        if (failed->kind == Error::Kind::Kernel || failed->kind == Error::Kind::Device)
            worker.kill();
        const Error error(failed->kind, failed->message, failed->status, failed->diagnostics);
        if (failed->crashed)
            throw RunEnded{Status::Crashed, error};
        throw Error(error);
    }
    return Answer{device, std::move(*reply)};
}

void Crew::wait(double until) {
    // Neither a dropped stream nor printf rings a bell.
    constexpr double longest = 0.02;
    QList<int> descriptors{m_interruption.doorbell.descriptor()};
    for (const Worker* worker : m_workers)
        if (!worker->isLost())
            descriptors += worker->descriptor();
    os::waitForInput(descriptors, std::min(longest, until - os::now()));
    m_interruption.doorbell.clear();
}

std::optional<Crew::Answer> Crew::next(double until) {
    for (;;) {
        checkpoint();
        for (int i = 0; i < size(); ++i) {
            m_turn = (m_turn + 1) % size();
            if (auto answer = poll(m_turn))
                return answer;
        }
        if (os::now() >= until)
            return std::nullopt;
        for (int device = 0; device < size(); ++device)
            forwardOutput(device, false);
        wait(std::min(until, m_deadline));
    }
}

QList<Crew::Answer> Crew::awaitAll() {
    QList<Answer> answers;
    while (std::ranges::any_of(m_workers, [](const Worker* worker) { return worker->outstanding() > 0; }))
        answers << *next();
    std::ranges::stable_sort(answers, {}, &Answer::device);
    return answers;
}

void Crew::share(const Block& block, const BlockPool& pool) {
    for (Worker* worker : m_workers) {
        for (const qint64 id : QSet(worker->blocks))
            if (!pool.contains(id) && worker->blocks.remove(id))
                worker->send(protocol::Detach{id});
        if (!worker->blocks.contains(block.id)) {
            worker->blocks.insert(block.id);
            worker->send(protocol::Attach{block.id, block.memory.bytes()}, block.memory.descriptor());
        }
    }
}

void Crew::settle(bool verified) {
    const auto isBusy = [](const Worker* worker) { return !worker->isLost() && worker->outstanding() > 0; };
    for (Worker* worker : m_workers) {
        if (isBusy(worker))
            worker->send(protocol::Cancel{});
        // Otherwise an overrun in this run would be put down to the next.
        if (m_running && !worker->isLost() && !verified)
            worker->send(protocol::Verify{});
    }
    const double start = os::now();
    for (;;) {
        for (int device = 0; device < size(); ++device) {
            Worker& worker = *m_workers[device];
            while (const auto reply = worker.receive())
                if (const auto* failed = std::get_if<protocol::Failed>(&*reply);
                    failed && failed->kind >= Error::Kind::Kernel)
                    worker.kill();
            forwardOutput(device, false);
        }
        const Interruption::Reason reason = m_interruption.reason;
        const bool patient = reason == Interruption::Replaced || (reason == Interruption::None && !m_running);
        const double grace = reason == Interruption::ShuttingDown ? 0
                             : !patient                           ? stopGrace
                             : m_running                          ? replaceGrace
                                                                  : replacedBuildGrace;
        if (std::ranges::none_of(m_workers, isBusy) || os::now() >= start + grace)
            break;
        wait(start + grace);
    }
    for (int device = 0; device < size(); ++device) {
        if (isBusy(m_workers[device]))
            m_workers[device]->kill();
        forwardOutput(device, true);
    }
}

} // namespace kernelscope
