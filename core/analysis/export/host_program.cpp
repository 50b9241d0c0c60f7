#include "core/analysis/export/host_program.h"

#include "core/analysis/export/host_names.h"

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

bool isFinite(const Array& array) {
    Statistics figures;
    for (const Leaf& leaf : array.type.leaves())
        figures.add(array, leaf, 0, array.count());
    return figures.nans + figures.infinities == 0;
}

class ProgramWriter {
public:
    ProgramWriter(PlannedJob planned, const Dialect& dialect)
        : m_planned(std::move(planned)),
          m_job(m_planned.job),
          m_dialect(dialect),
          m_names(m_planned, dialect) {}

    ExportedFiles write(const ProgramText& source) {
        const QString frame = m_job.animation ? m_names.fresh("frame") : QString();
        if (m_job.animation) {
            m_names.loopNames["frame"] = {frame, HostExpression::Atom, true, true};
            const Expression rate = m_job.animation->rate.isEmpty() ? "60" : m_job.animation->rate;
            m_names.loopNames["time"] = m_names.translated("frame / " + numberText(valueOf(rate))).value();
        }
        const QString options = buildOptionsCode(source.options());
        for (const BufferPlan& buffer : std::as_const(m_planned.buffers))
            writeBuffer(buffer);
        m_body += '\n';
        for (const PlannedLaunch& launch : std::as_const(m_planned.launches))
            if (const QString& name = launch.kernel.name; !m_kernels.contains(name))
                say("kernel", {m_kernels[name] = m_names.fresh(name + "_kernel"), stringLiteral(name)});
        const auto steps = [&] { writeSteps(m_job.steps); };
        if (m_job.animation)
            loop(frame,
                 m_names
                     .whole(m_job.animation->frames.isEmpty() ? "1" : m_job.animation->frames,
                            m_planned.frames, true)
                     .text,
                 steps);
        else
            steps();
        writeResults();

        const QString params = m_names.paramLines().isEmpty()
                                   ? QString()
                                   : "    " + m_names.paramLines().join("\n    ") + "\n\n";
        const QString helpers =
            m_names.structs() +
            ((params + m_body).contains("round_up(") ? m_dialect.roundUpHelper : QString()) +
            (m_files.isEmpty() ? QString() : m_dialect.phrases["load helper"]);
        for (const auto& [name, text] : m_dialect.files)
            m_files[name] =
                (text.isEmpty() ? expand(m_dialect.program, {m_job.title.simplified().remove(QChar(0)),
                                                             helpers, params, options, m_body})
                                : text)
                    .toUtf8();
        m_files["kernels.cl"] = source.text().toUtf8();
        return m_files;
    }

private:
    struct Memory {
        QString device, host;
        QStringList sizes;
    };

    Number valueOf(const Expression& text) { return m_planned.scope.evaluate(text, "The export"); }
    QString phrase(const QString& key, const QStringList& parts = {}) const {
        return expand(m_dialect.phrases[key], parts);
    }

    void say(const QString& key, const QStringList& parts = {}) {
        for (const QString& line : phrase(key, parts).split('\n', Qt::SkipEmptyParts))
            m_body += QString(4 * m_depth, ' ') + line + '\n';
    }

    void loop(const QString& counter, const QString& count, const std::function<void()>& body) {
        say("loop", {counter, count});
        ++m_depth;
        const qsizetype before = m_body.size();
        body();
        if (m_body.size() == before)
            say("nothing");
        --m_depth;
        say("end");
    }

    QString buildOptionsCode(const QString& options) {
        QStringList parts;
        QString literal = options;
        for (const Param& param : m_job.params) {
            if (!param.define)
                continue;
            const Number value = valueOf(param.name);
            literal += (literal.isEmpty() && parts.isEmpty() ? "-D" : " -D") + param.name + '=';
            if (holdsExactly(Scalar::Long, value))
                parts << stringLiteral(std::exchange(literal, {}))
                      << phrase("text", {m_names.whole(param.name, value, true).text});
            else
                literal += numberText(value);
        }
        return (parts.isEmpty() || !literal.isEmpty() ? parts << stringLiteral(literal) : parts).join(" + ");
    }

    QStringList wholeSizes(const QList<Expression>& sizes, const Shape& now, bool once) {
        QStringList texts;
        for (qsizetype i = 0; i < now.size(); ++i)
            texts << m_names.whole(sizes.value(i, QString::number(now[i])), now[i], once)
                         .atLeast(HostExpression::Sign);
        return texts;
    }

    void writeBuffer(const BufferPlan& buffer) {
        const BufferSpec& spec = *m_job.buffer(buffer.name);
        const Memory memory{m_names.fresh(buffer.name), m_names.fresh(buffer.name + "_data"),
                            wholeSizes(spec.size, buffer.shape, true)};
        m_memories[buffer.name] = memory;
        m_body += '\n';
        say("array", {memory.host, m_names.typeOf(buffer.type), memory.sizes.join(" * ")});
        if (!buffer.fill || !spec.fill.isNull()) {
            const Array contents = buffer.fill ? buffer.fill->toArray(buffer.shape) : buffer.loaded;
            // Python throws where a job's expression gives infinity.
            if (!buffer.fill || !isFinite(contents) || !writeFill(buffer, spec.fill, memory)) {
                const QString file = buffer.name + ".input.bin";
                m_files[file] =
                    QByteArray(reinterpret_cast<const char*>(contents.data.get()), contents.bytes());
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

    /// False, with nothing written, where a file of bytes serves better.
    bool writeFill(const BufferPlan& buffer, const Value& fill, const Memory& memory) {
        constexpr int mostLines = 32;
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
        loop(i, memory.sizes.join(" * "), [&] {
            QString rest = i;
            for (int axis = 0; axis < 3; ++axis) {
                const QString size = memory.sizes.value(axis, "1");
                if (const QString name = componentName(axis, 3); used.contains(name))
                    say("index",
                        {m_indices[name], axis + 1 == memory.sizes.size() ? rest : rest + " % " + size});
                rest = phrase("quotient", {rest, size});
            }
            for (const QStringList& assignment : std::as_const(assignments))
                say("assign", assignment);
        });
        return true;
    }

    void writeSteps(const QList<Step>& steps) {
        for (const Step& step : steps) {
            if (step.kind == Step::Kind::Swap) {
                say("swap", {m_memories[step.swap[0]].device, m_memories[step.swap[1]].device});
            } else if (step.kind == Step::Kind::Launch) {
                // One that is never reached has not been planned.
                const auto launch = std::ranges::find(std::as_const(m_planned.launches),
                                                      m_job.allSteps().indexOf(&step), &PlannedLaunch::step);
                if (launch != m_planned.launches.cend())
                    writeLaunch(step, *launch);
            } else {
                if (!step.counter.isEmpty())
                    m_planned.scope.set(step.counter, 0);
                const QString count =
                    m_names.whole(step.repeat, valueOf(step.repeat)).atLeast(HostExpression::Sum);
                const QString counter = m_names.fresh(step.counter.isEmpty() ? "round" : step.counter);
                const QScopedValueRollback outside(m_names.loopNames);
                m_names.loopNames[step.counter] = {counter, HostExpression::Atom, true, true};
                loop(counter, count, [&] { writeSteps(step.steps); });
            }
        }
    }

    void writeLaunch(const Step& step, const PlannedLaunch& launch) {
        const QString kernel = m_kernels[step.kernel];
        for (qsizetype i = 0; i < launch.plan.arguments.size(); ++i) {
            const ArgumentInfo& argument = launch.kernel.arguments[i];
            const QString value = argumentCode(argument, launch, launch.plan.arguments[i],
                                               step.args.value(argument.name, argument.name));
            const bool speaksForItself = value == argument.name || value.endsWith('(' + argument.name + ')');
            say("argument",
                {kernel, QString::number(i), value,
                 speaksForItself ? QString() : "  " + expand(m_dialect.comment, {argument.name})});
        }
        const auto range = [&](const QList<Expression>& sizes, const Shape& now) {
            return phrase(now.isEmpty()     ? "no range"
                          : now.size() == 1 ? "range of one"
                                            : "range",
                          {wholeSizes(sizes, now, false).join(", ")});
        };
        say("launch", {kernel, range(step.global, launch.plan.global), range(step.local, launch.plan.local)});
    }

    QString argumentCode(const ArgumentInfo& argument, const PlannedLaunch& launch,
                         const BoundArgument& bound, const Value& value) {
        if (argument.takesBuffer())
            return m_memories[bound.buffer].device;
        if (argument.kind == ArgumentKind::Sampler) {
            const QString name = m_names.fresh(argument.name);
            say("sampler", {name, QString::number(int(bound.sampler.normalised)),
                            QStringList{"NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT",
                                        "MIRRORED_REPEAT"}[int(bound.sampler.address)],
                            bound.sampler.linear ? "LINEAR" : "NEAREST"});
            return name;
        }
        if (argument.kind == ArgumentKind::Local) {
            const Number count = valueOf(valueText(value));
            return phrase("local", {m_names.whole(valueText(value), count).atLeast(HostExpression::Product) +
                                    " * " + numberText(bound.localBytes / count)});
        }
        const Type type = argument.type.kind != Type::Kind::Unknown
                              ? argument.type
                              : namedType(m_job.param(value.toString())->type, {launch.kernel}, {});
        const auto scalarCode = [&](const LeafValue& part) {
            // Neither language has a half, so its bits are passed.
            const bool half = part.leaf.scalar == Scalar::Half;
            const Number now =
                loadScalar(half ? Scalar::UShort : part.leaf.scalar,
                           reinterpret_cast<const std::byte*>(bound.bytes.constData()) + part.leaf.offset);
            return (half ? std::nullopt : m_names.translated(part.text))
                .value_or(hostNumber(now, m_dialect))
                .text;
        };
        const QList<LeafValue> parts = leafValues(type, value, m_planned.scope, {});
        if (type.kind == Type::Kind::Numeric && type.count == 1 && parts.size() == 1)
            return m_names.typeOf(type) + '(' + scalarCode(parts[0]) + ')';
        const QString name = m_names.fresh(argument.name);
        say("value", {name, m_names.typeOf(type)});
        for (const LeafValue& part : parts)
            say("assign", {phrase("value itself", {name}) + m_names.accessor(type, part.leaf.offset),
                           scalarCode(part)});
        return name;
    }

    void writeResults() {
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

    PlannedJob m_planned;
    const Job& m_job;
    const Dialect& m_dialect;
    HostNames m_names;
    QMap<QString, Memory> m_memories;
    QMap<QString, QString> m_kernels, m_indices;
    ExportedFiles m_files;
    QString m_body;
    qsizetype m_depth = 1;
};

} // namespace

ExportedFiles hostProgram(PlannedJob planned, const ProgramText& source, const Dialect& dialect) {
    return ProgramWriter(std::move(planned), dialect).write(source);
}

} // namespace kernelscope
