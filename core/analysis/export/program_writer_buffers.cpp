// The members of ProgramWriter that make, fill and save buffers.
#include "core/analysis/export/program_writer.h"

#include <QScopedValueRollback>

namespace kernelscope {
namespace {

/// The names of an image's channel order and channel type, without their prefix.
QStringList imageFormatNames(const BufferPlan& buffer) {
    const Scalar scalar = buffer.type.scalar;
    const QString bits = "_INT" + QString::number(8 * scalarBytes(scalar));
    const bool scaled = buffer.image == ImageKind::Normalised && scalarBytes(scalar) <= 2;
    const QString type = isFloating(scalar) ? (scalar == Scalar::Half ? "HALF_FLOAT" : "FLOAT")
                         : isSigned(scalar) ? (scaled ? "SNORM" : "SIGNED") + bits
                                            : (scaled ? "UNORM" : "UNSIGNED") + bits;
    return {QString("RGBA").left(buffer.type.count), type};
}

} // namespace

void ProgramWriter::writeBuffer(const BufferPlan& buffer) {
    const BufferSpec& spec = *m_job.buffer(buffer.name);
    const Memory memory{m_names.fresh(buffer.name), m_names.fresh(buffer.name + "_data"),
                        wholeSizes(spec.size, buffer.shape, true)};
    m_memories[buffer.name] = memory;
    m_body += '\n';
    say("array", {memory.host, m_names.typeOf(buffer.type), memory.sizes.join(" * ")});
    if (!buffer.fill || !spec.fill.isNull()) {
        if (!buffer.fill || !buffer.fill->isPortable(buffer.shape) || !writeFill(buffer, spec.fill, memory)) {
            const Array contents = buffer.fill ? buffer.fill->toArray(buffer.shape) : buffer.loaded;
            const QString file = buffer.name + ".input.bin";
            m_files[file] = QByteArray(reinterpret_cast<const char*>(contents.data.get()), contents.bytes());
            say("load", {memory.host, stringLiteral(file)});
        }
    }
    if (buffer.image == ImageKind::None)
        return say("buffer", {memory.device, memory.host});
    const qsizetype dimensions = memory.sizes.size();
    say("image",
        QStringList{memory.device, memory.host, memory.sizes.join(", "), QString::number(dimensions)} +
                imageFormatNames(buffer)
            << phrase("pitch").repeated(dimensions - 1));
}

bool ProgramWriter::writeFill(const BufferPlan& buffer, const Value& fill, const Memory& memory) {
    constexpr int mostLines = 32;
    // Refuses a value that does not fit, as a run does.
    buffer.fill->toArray(buffer.shape);
    const QList<LeafValue> leaves = leafValues(buffer.type, fill, m_planned.scope, {});
    QStringList used;
    for (const auto& [leaf, text] : leaves) {
        const Formula formula(text, {});
        if (formula.isRandom() || leaf.scalar == Scalar::Half || leaves.size() > mostLines)
            return false;
        used += formula.names();
    }
    const QScopedValueRollback outside(m_names.loopNames);
    for (const char* index : {"i", "x", "y", "z"}) {
        if (!m_indices.contains(index))
            m_indices[index] = m_names.fresh(index);
        m_names.loopNames[index] = {m_indices[index], HostExpression::Atom, true};
    }
    const QString i = m_indices["i"];
    QList<QStringList> assignments;
    for (const auto& [leaf, text] : leaves) {
        const std::optional<HostExpression> value = m_names.translated(text);
        if (!value || value->varies)
            return false;
        assignments.append(
            {memory.host + '[' + i + ']' + m_names.accessor(buffer.type, leaf.offset), value->text});
    }
    beginLoop(i, memory.sizes.join(" * "));
    QString rest = i;
    for (int axis = 0; axis < 3; ++axis) {
        const QString size = memory.sizes.value(axis, "1");
        if (const QString name = componentName(axis, 3); used.contains(name))
            say("index", {m_indices[name], axis + 1 == memory.sizes.size() ? rest : rest + " % " + size});
        rest = phrase("quotient", {rest, size});
    }
    for (const QStringList& assignment : std::as_const(assignments))
        say("assign", assignment);
    endLoop();
    return true;
}

void ProgramWriter::writeResults() {
    QStringList names = m_job.shownBuffers();
    for (const Check& check : m_job.checks)
        names << check.buffer;
    for (const Reduction& reduction : m_job.reductions)
        names << reduction.buffer;
    names.removeDuplicates();
    m_body += '\n';
    for (const QString& name : std::as_const(names)) {
        const Memory& memory = m_memories[name];
        QStringList region;
        for (int axis = 0; axis < 3; ++axis)
            region << phrase("extent", {memory.sizes.value(axis, "1")});
        say(m_planned.buffer(name).image == ImageKind::None ? "read buffer" : "read image",
            {memory.device, memory.host, region.join(", ")});
        say("save", {memory.host, stringLiteral(name + ".bin")});
    }
}

} // namespace kernelscope
