#include "core/analysis/export/program_writer.h"

#include "core/model/defines.h"

#include <QScopedValueRollback>

namespace kernelscope {

ExportedFiles ProgramWriter::write(const ProgramText& source) {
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
                 .whole(m_job.animation->frames.isEmpty() ? "1" : m_job.animation->frames, m_planned.frames,
                        true)
                 .text,
             steps);
    else
        steps();
    writeResults();

    const QString params =
        m_names.paramLines().isEmpty() ? QString() : "    " + m_names.paramLines().join("\n    ") + "\n\n";
    const QString helpers = m_names.structs() +
                            ((params + m_body).contains("round_up(") ? m_dialect.roundUpHelper : QString()) +
                            (m_files.isEmpty() ? QString() : m_dialect.phrases["load helper"]);
    for (const auto& [name, text] : m_dialect.files)
        m_files[name] =
            (text.isEmpty() ? expand(m_dialect.program, {m_job.title.simplified().remove(QChar(0)), helpers,
                                                         params, options, m_body})
                            : text)
                .toUtf8();
    m_files["kernels.cl"] = source.text().toUtf8();
    return m_files;
}

QString ProgramWriter::phrase(const QString& key, const QStringList& parts) const {
    return expand(m_dialect.phrases[key], parts);
}

void ProgramWriter::say(const QString& key, const QStringList& parts) {
    for (const QString& line : phrase(key, parts).split('\n', Qt::SkipEmptyParts))
        m_body += QString(4 * m_depth, ' ') + line + '\n';
}

void ProgramWriter::loop(const QString& counter, const QString& count, const std::function<void()>& body) {
    say("loop", {counter, count});
    ++m_depth;
    const qsizetype before = m_body.size();
    body();
    if (m_body.size() == before)
        say("nothing");
    --m_depth;
    say("end");
}

QString ProgramWriter::buildOptionsCode(const QString& options) {
    QStringList parts;
    QString literal = options;
    for (const Param& param : m_job.params) {
        if (!param.define)
            continue;
        const Number value = valueOf(param.name);
        literal += (literal.isEmpty() && parts.isEmpty() ? "-D" : " -D") + param.name + '=';
        if (holdsExactly(Scalar::Long, value) && !isFloatingDefine(m_job, param))
            parts << stringLiteral(std::exchange(literal, {}))
                  << phrase("text", {m_names.whole(param.name, value, true).text});
        else
            literal += defineText(m_job, param, m_planned.scope);
    }
    return (parts.isEmpty() || !literal.isEmpty() ? parts << stringLiteral(literal) : parts).join(" + ");
}

QStringList ProgramWriter::wholeSizes(const QList<Expression>& sizes, const Shape& now, bool once) {
    QStringList texts;
    for (qsizetype i = 0; i < now.size(); ++i)
        texts << m_names.whole(sizes.value(i, QString::number(now[i])), now[i], once)
                     .atLeast(HostExpression::Sign);
    return texts;
}

void ProgramWriter::writeSteps(const QList<Step>& steps) {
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

void ProgramWriter::writeLaunch(const Step& step, const PlannedLaunch& launch) {
    const QString kernel = m_kernels[step.kernel];
    for (qsizetype i = 0; i < launch.plan.arguments.size(); ++i) {
        const ArgumentInfo& argument = launch.kernel.arguments[i];
        const QString value = argumentCode(argument, launch, launch.plan.arguments[i],
                                           step.args.value(argument.name, argument.name));
        const bool speaksForItself = value == argument.name || value.endsWith('(' + argument.name + ')');
        say("argument", {kernel, QString::number(i), value,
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

QString ProgramWriter::argumentCode(const ArgumentInfo& argument, const PlannedLaunch& launch,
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
        say("assign",
            {phrase("value itself", {name}) + m_names.accessor(type, part.leaf.offset), scalarCode(part)});
    return name;
}

} // namespace kernelscope
