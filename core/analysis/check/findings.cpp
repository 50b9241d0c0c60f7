#include "core/analysis/check/findings.h"

#include "core/analysis/check/explanation.h"
#include "core/model/wording.h"

#include <map>

namespace kernelscope {
namespace {

const QString landmarkKernel = "kernelscope_landmarks";
constexpr quint64 landmarkOffset = quint64(1) << 40U;
/// An address in global memory is a buffer's number above this many bits of offset.
constexpr unsigned offsetBits = 48;

void addLandmarksAfterSwaps(QList<Step>& steps, const Step& landmarks) {
    for (qsizetype i = 0; i < steps.size(); ++i) {
        addLandmarksAfterSwaps(steps[i].steps, landmarks);
        if (steps[i].kind == Step::Kind::Swap)
            steps.insert(++i, landmarks);
    }
}

/// The number of the buffer that an address is nearest to, so that index -1 is still its own.
quint64 bufferNumber(quint64 address) {
    return (address + (quint64(1) << (offsetBits - 1))) >> offsetBits;
}

std::optional<Finding::Kind> findingKindOf(SimulatorMessage::Kind kind) {
    using Kind = SimulatorMessage::Kind;
    switch (kind) {
    case Kind::BadAddress:
    case Kind::BadIndex:
    case Kind::Misaligned: return Finding::Kind::OutOfBounds;
    case Kind::Race:
    case Kind::NoWait: return Finding::Kind::Race;
    case Kind::Divergence: return Finding::Kind::Divergence;
    case Kind::UnsetValue:
    case Kind::UnsetCondition:
    case Kind::UnsetAddress: return Finding::Kind::Uninitialised;
    default: return std::nullopt;
    }
}

/// Of two reports of one fault, the lower explains it. Oclgrind's threads report in any order.
auto rankOf(const SimulatorMessage& message) {
    const SimulatedAccess& first = message.accesses.first();
    const SimulatedAccess& last = message.accesses.last();
    const auto rowsFirst = [](const Shape& ids) {
        return std::array{ids.value(2), ids.value(1), ids.value(0)};
    };
    // An array's own length says more than an address, a bad write more than a bad read, and a race between
    // groups more than one that a barrier would mend.
    return std::tuple(message.kind != SimulatorMessage::Kind::BadIndex, !first.writes && !last.writes,
                      first.group == last.group, rowsFirst(first.group), rowsFirst(first.item),
                      first.writes == last.writes, rowsFirst(last.item));
}

struct FaultTally {
    Fault fault;
    /// One access to an array may be reported both by its index and by its address.
    QMap<SimulatorMessage::Kind, qint64> counts;
};

} // namespace

QString findingKindName(Finding::Kind kind) {
    return QStringList{"out-of-bounds", "race", "divergence", "uninitialised"}.at(int(kind));
}

QList<Diagnostic> diagnosticsOf(const QList<Finding>& findings) {
    QList<Diagnostic> all;
    for (const Finding& finding : findings) {
        all << finding.at;
        if (finding.count > 1)
            all.last().message += QString(" (%1)").arg(countText(finding.count, "time"));
        if (finding.other.line > 0)
            all << finding.other;
    }
    return all;
}

Landmarks::Landmarks(Job marked) : job(std::move(marked)) {
    Step launch{.kernel = landmarkKernel, .global = {"1"}};
    QStringList arguments;
    QString body = QString("char kernelscope_byte = *(global const char*)%1UL;\n").arg(landmarkOffset);
    for (qsizetype i = 0; i < job.buffers.size(); ++i) {
        if (job.buffers[i].image != ImageKind::None)
            continue;
        const QString name = "kernelscope_" + QString::number(i);
        launch.args.insert(name, job.buffers[i].name);
        arguments << "global const void* " + name;
        body +=
            QString("kernelscope_byte = ((global const char*)%1)[%2UL];\n").arg(name).arg(landmarkOffset + i);
    }
    source = QString("kernel void %1(%2) {\n%3}\n").arg(landmarkKernel, arguments.join(", "), body);
    addLandmarksAfterSwaps(job.steps, launch);
    job.steps.prepend(launch);
}

bool Landmarks::areIn(const SimulatorLog& log) {
    return std::ranges::count(log.messages, landmarkKernel, &SimulatorMessage::kernel) > 0;
}

QList<Finding> findingsIn(const SimulatorLog& log, const PlannedJob& planned, const ProgramText& program) {
    QHash<quint64, const BufferPlan*> buffers;
    std::map<std::tuple<int, int, Finding::Kind>, FaultTally> tallies;
    for (const SimulatorMessage& message : log.messages) {
        const quint64 number = bufferNumber(message.address);
        const auto offset = qint64(message.address - (number << offsetBits));
        if (message.kernel == landmarkKernel) {
            if (const quint64 index = offset - landmarkOffset;
                number > 0 && index < quint64(planned.buffers.size()))
                buffers[number] = &planned.buffers[qsizetype(index)];
            continue;
        }
        const std::optional<Finding::Kind> kind = findingKindOf(message.kind);
        // Oclgrind blames the copy of a struct for its padding. A field that is unset stays so, and shows
        // when used.
        if (!kind || (message.kind == SimulatorMessage::Kind::UnsetValue && message.accesses.first().copies))
            continue;
        Fault fault{message,
                    message.space == "global" || message.space == "constant" ? buffers.value(number)
                                                                             : nullptr,
                    offset};
        QList<SimulatedAccess>& accesses = fault.message.accesses;
        if (kind == Finding::Kind::Race)
            std::ranges::sort(accesses, {}, [](const SimulatedAccess& access) {
                return std::pair(access.line, !access.writes);
            });
        FaultTally& tally = tallies[{accesses.first().line, accesses.last().line, *kind}];
        if (tally.counts.isEmpty() || rankOf(fault.message) < rankOf(tally.fault.message))
            tally.fault = fault;
        ++tally.counts[message.kind];
    }

    QList<Finding> findings;
    for (const auto& [key, tally] : tallies) {
        findings << explainFault(tally.fault, planned, program);
        findings.last().kind = std::get<Finding::Kind>(key);
        findings.last().count = std::ranges::max(tally.counts.values());
    }
    return findings;
}

} // namespace kernelscope
