#include "core/analysis/check/simulator_log.h"

#include <QRegularExpression>

namespace kernelscope {
namespace {

using MessageKind = SimulatorMessage::Kind;

SimulatorMessage messageHeaded(const QString& headline) {
    static const std::array<std::pair<const char*, MessageKind>, 16> kinds{{
        {"OCLGRIND FATAL ERROR", MessageKind::Fatal},
        {"Invalid read of size", MessageKind::BadAddress},
        {"Invalid write of size", MessageKind::BadAddress},
        {"exceeds static array size", MessageKind::BadIndex},
        {"is not aligned", MessageKind::Misaligned},
        {"Unaligned address", MessageKind::Misaligned},
        {"data race", MessageKind::Race},
        {"divergence detected", MessageKind::Divergence},
        {"without waiting for events", MessageKind::NoWait},
        {"Invalid wait event", MessageKind::NoWait},
        {"Uninitialized value written", MessageKind::UnsetValue},
        {"depends on uninitialized value", MessageKind::UnsetCondition},
        {"Uninitialized address", MessageKind::UnsetAddress},
        {"Uninitialized index", MessageKind::UnsetAddress},
        {"Uninitialized mask", MessageKind::UnsetAddress},
        {"Instruction depends on an uninitialized index", MessageKind::UnsetAddress},
    }};
    static const QRegularExpression address(R"((\w+) memory address 0x([0-9a-fA-F]{1,16})\b)");
    static const QRegularExpression figures(R"(of size (\d{1,9})\b|^Index \((-?\d+)\).*\((\d+)\))");

    SimulatorMessage message{.headline = headline.left(300)};
    const auto known =
        std::ranges::find_if(kinds, [&](const auto& kind) { return message.headline.contains(kind.first); });
    if (known != kinds.end())
        message.kind = known->second;
    if (const auto match = address.match(message.headline); match.hasMatch()) {
        message.space = match.captured(1);
        message.address = match.captured(2).toULongLong(nullptr, 16);
    }
    if (const auto match = figures.match(message.headline); match.hasMatch()) {
        // A negative index is printed as a huge one.
        const QString figure = match.captured(1) + match.captured(2);
        message.figure = figure.startsWith('-') ? figure.toLongLong() : qint64(figure.toULongLong());
        message.outOf = match.captured(3).toLongLong();
    }
    return message;
}

Shape idsAfter(const QString& line, const QString& label) {
    const qsizetype start = line.indexOf(label);
    Shape ids;
    if (start >= 0)
        for (const QString& id : line.mid(start + label.size(), 80).section(')', 0, 0).split(','))
            ids << id.toLongLong();
    return ids.size() == 3 ? ids : Shape();
}

/// Takes one indented line. True where the next line is the user's source, which may look like anything.
bool readDetail(const QString& line, SimulatorMessage& message, SimulatedAccess& access) {
    static const QRegularExpression place(R"(^At line (\d+) \(column (\d+)\) of (.*):$)");
    static const QRegularExpression reached(R"(^Only (\d+) out of (\d+))");
    static const QRegularExpression writing(R"(^store |call .*(atom|vstore|write_image|memcpy|memset))");

    if (line.startsWith("Kernel:")) {
        message.kernel = line.mid(7).trimmed();
    } else if (line.startsWith("Work-group:")) {
        access.group = idsAfter(line, "(");
    } else if (line.startsWith("  ")) {
        access.writes = line.trimmed().contains(writing);
        access.copies = line.contains("@llvm.memcpy");
    } else if (line.contains("Group(")) {
        access.item = idsAfter(line, "Global(");
        access.group = idsAfter(line, "Group(");
    } else if (line.startsWith("Debugging information")) {
        message.accesses << std::exchange(access, {.group = access.group});
    } else if (const auto at = place.match(line); at.hasMatch()) {
        if (at.captured(3) == "input.cl") {
            access.line = at.captured(1).toInt();
            access.column = at.captured(2).toInt();
        }
        message.accesses << std::exchange(access, {.group = access.group});
        return true;
    } else if (const auto some = reached.match(line); some.hasMatch()) {
        message.figure = some.captured(1).toLongLong();
        message.outOf = some.captured(2).toLongLong();
    }
    return false;
}

} // namespace

SimulatorLog parseSimulatorLog(const QString& text) {
    SimulatorLog log;
    const QStringList lines = text.split('\n');
    for (qsizetype i = 0; i < lines.size();) {
        const QString& headline = lines[i++];
        if (headline.isEmpty() || headline.startsWith('\t'))
            continue;
        log.cutShort = log.cutShort || headline.contains("suppressing further errors");
        SimulatorMessage message = messageHeaded(headline);
        if (message.kind == MessageKind::Fatal && i < lines.size())
            message.headline = lines[i++].trimmed().left(300);
        SimulatedAccess access;
        for (bool isSource = false; i < lines.size() && lines[i].startsWith('\t'); ++i)
            isSource = !isSource && readDetail(lines[i].mid(1, 1000), message, access);
        if (message.accesses.isEmpty())
            message.accesses << access;
        if (message.kind == MessageKind::BadAddress)
            message.accesses[0].writes = headline.startsWith("Invalid write");
        // Anything else on the stream is no report.
        if (message.kind != MessageKind::Unknown || !message.kernel.isEmpty())
            log.messages << message;
    }
    return log;
}

} // namespace kernelscope
