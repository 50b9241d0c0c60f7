#include "core/analysis/check/explanation.h"

#include "core/analysis/planning/coordinates.h"
#include "core/model/wording.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace kernelscope {
namespace {

/// The array that a line indexes at a column. The compiler places a load at the start of its expression, and
/// a store at the operator that follows it.
QString indexedName(const QString& line, const SimulatedAccess& access) {
    static const QRegularExpression before(R"((\w+)(?:\s*(\[(?:[^][]++|(?2))*\]))+[\w.\s]*$)");
    static const QRegularExpression after(R"(^(?:\w+\s*\(\s*&?|\+\+|--)?(\w+)\s*\[)");
    const QByteArray bytes = line.left(2000).toUtf8();
    const auto match = after.match(QString::fromUtf8(bytes.mid(access.column - 1)));
    return (match.hasMatch() ? match : before.match(QString::fromUtf8(bytes.left(access.column - 1))))
        .captured(1);
}

class Explainer {
public:
    Explainer(const Fault& fault, const PlannedJob& planned, const ProgramText& program)
        : m_fault(fault),
          m_message(fault.message),
          m_first(m_message.accesses.first()),
          m_last(m_message.accesses.last()) {
        for (const PlannedLaunch& launch : planned.launches)
            if (launch.kernel.name == m_message.kernel)
                m_launch = launch.plan;
        m_finding.at = program.located({.line = m_first.line, .column = m_first.column});
        if (m_last.line != m_first.line)
            m_finding.other =
                program.located({.line = m_last.line, .column = m_last.column, .severity = Severity::Note});
        m_finding.item = m_first.item;
        if (m_first.item.isEmpty())
            for (qsizetype axis = 0; axis < 3; ++axis)
                m_finding.item << qint64(quint64(m_first.group.value(axis)) *
                                         quint64(m_launch.local.value(axis, 1)));
        m_finding.buffer =
            fault.buffer ? fault.buffer->name : indexedName(program.line(m_first.line), m_first);
    }

    Finding finding() {
        using Kind = SimulatorMessage::Kind;
        switch (m_message.kind) {
        case Kind::BadAddress:
        case Kind::BadIndex: return outOfBounds();
        case Kind::Race: return race();
        case Kind::Divergence: return divergence();
        case Kind::Misaligned:
            return say("Work-item " + ids(m_first.item) +
                           " uses an address that is not a multiple of its type's size.",
                       "This comes from casting a pointer to a wider type. vload4 and vstore4 and their kin "
                       "take any element's address.");
        case Kind::NoWait:
            return say("Work-item " + ids(m_first.item) + " does not wait for its group's asynchronous copy.",
                       "Every work-item of the group must pass the copy's event to wait_group_events.");
        default: return uninitialised();
        }
    }

private:
    Finding say(const QString& message, const QString& hint) {
        m_finding.at.message = message;
        m_finding.at.hint = hint;
        return m_finding;
    }

    QString ids(const Shape& all) const {
        return idsText(all.mid(0, std::max<qsizetype>(1, m_launch.global.size())));
    }

    QString who(const SimulatedAccess& access) const {
        return access.item.isEmpty() ? "work-group " + ids(access.group) : "work-item " + ids(access.item);
    }

    static QString verb(const SimulatedAccess& access) { return access.writes ? "writes" : "reads"; }

    /// "out[64]", or as near to that as is known.
    QString element() const {
        if (const BufferPlan* buffer = m_fault.buffer) {
            const qint64 bytes = buffer->type.bytes;
            return QString("%1[%2]")
                .arg(buffer->name)
                .arg((m_fault.offset - (m_fault.offset < 0 ? bytes - 1 : 0)) / bytes);
        }
        return m_finding.buffer.isEmpty()
                   ? QString("a place in %1 memory").arg(m_message.space)
                   : QString("an element of the %1 array '%2'").arg(m_message.space, m_finding.buffer);
    }

    Finding outOfBounds() {
        const QString start = QString("Out of bounds: %1 %2 ").arg(who(m_first), verb(m_first));
        const QString array = m_finding.buffer.isEmpty()
                                  ? (m_message.space == "global" ? "an image or array" : "an array")
                                  : '\'' + m_finding.buffer + '\'';
        const QString hint = "Test the index against the size before you use it, or correct the index.";
        if (m_message.kind == SimulatorMessage::Kind::BadIndex)
            return say(
                start + QString("index %1 of %2, whose length is %3.")
                            .arg(QString::number(m_message.figure), array, QString::number(m_message.outOf)),
                hint);
        if (!m_fault.buffer)
            return say(start + QString("outside %1 in %2 memory.").arg(array, m_message.space),
                       m_message.space == "local"
                           ? hint + " A local array often needs an element for each work-item of the group."
                           : hint);
        return say(start + QString("%1, %2 of its %3.")
                               .arg(element(), m_fault.offset < 0 ? "before the first" : "past the last",
                                    countText(elementCount(m_fault.buffer->shape), "element")),
                   hint);
    }

    Finding race() {
        const bool twoLines = m_finding.other.line > 0;
        const auto onLine = [&](const Diagnostic& place) {
            const QString file =
                place.file == m_finding.at.file ? QString() : " of " + QFileInfo(place.file).fileName();
            return twoLines ? QString(" on line %1%2").arg(place.line).arg(file) : QString();
        };
        if (twoLines)
            m_finding.other.message =
                QString("The other side of the race: %1 %2 here.").arg(who(m_last), verb(m_last));
        const bool oneGroup = m_first.group == m_last.group;
        const bool update = !twoLines && m_first.column == m_last.column;
        return say(QString("Race: %1 %2 %3%4, and %5 %6 it%7, in no fixed order.")
                       .arg(who(m_first), verb(m_first), element(), onLine(m_finding.at), who(m_last),
                            verb(m_last), onLine(m_finding.other)),
                   update     ? "Give each work-item an element of its own, or update a shared one with an "
                                "atomic function such as atomic_add."
                   : oneGroup ? QString("Make the group wait between the two with barrier(CLK_%1_MEM_FENCE).")
                                    .arg(m_message.space == "local" ? "LOCAL" : "GLOBAL")
                              : "They are in different work-groups, which no barrier can order. Write to a "
                                "second buffer, use an atomic function, or use two launches.");
    }

    Finding divergence() {
        const QString what = m_message.headline.contains("async") ? "copy" : "barrier";
        const QString hint = QString("All work-items of a group must reach the same %1, or none. Move it out "
                                     "of the if or the loop, and do not return before it.")
                                 .arg(what);
        if (m_finding.other.line > 0)
            m_finding.other.message = "Others of the group wait here.";
        if (m_message.outOf > 0)
            return say(QString("Divergence: only %1 of the %2 work-items of group %3 reach this %4.")
                           .arg(m_message.figure)
                           .arg(m_message.outOf)
                           .arg(ids(m_first.group), what),
                       hint);
        return say(QString("Divergence: the work-items of group %1 do not all make the same call to this %2.")
                       .arg(ids(m_first.group), what),
                   hint);
    }

    Finding uninitialised() {
        using Kind = SimulatorMessage::Kind;
        const QString use =
            m_message.kind == Kind::UnsetValue       ? "writes a value that was never set to " + element()
            : m_message.kind == Kind::UnsetCondition ? "branches on a value that was never set"
                                                     : "uses a value that was never set as an index";
        return say(QString("Uninitialised: %1 %2.").arg(who(m_first), use),
                   "Variables and local memory do not start at zero. Give each a value before it is read.");
    }

    const Fault& m_fault;
    const SimulatorMessage& m_message;
    const SimulatedAccess& m_first;
    const SimulatedAccess& m_last;
    LaunchPlan m_launch;
    Finding m_finding;
};

} // namespace

Finding explainFault(const Fault& fault, const PlannedJob& planned, const ProgramText& program) {
    return Explainer(fault, planned, program).finding();
}

} // namespace kernelscope
