#include "core/model/inference.h"

#include "core/model/fill.h"
#include "core/model/source/tokens.h"
#include "core/stream/error.h"

#include <QJsonObject>
#include <QRegularExpression>

namespace kernelscope {
namespace {

QList<Expression> globalParams(qsizetype dimensions) {
    QList<Expression> names;
    for (int i = 0; i < dimensions; ++i)
        names << globalParam(i);
    return names;
}

int dimensionsUsed(const KernelSignature& kernel, const QStringList& body) {
    static const QRegularExpression query("^get_(global|local|group)_id$");
    int dimensions = 0;
    for (qsizetype i = 0; i + 2 < body.size(); ++i)
        if (query.match(body[i]).hasMatch())
            dimensions = std::max(dimensions, body[i + 2].toInt() + 1);
    for (const ArgumentInfo& argument : kernel.arguments)
        if (argument.isImage() && dimensions == 0)
            dimensions = argument.kind == ArgumentKind::Image3D ? 3 : 2;
    for (int i = 0; i < kernel.requiredLocal.size(); ++i)
        if (kernel.requiredLocal[i] > 1)
            dimensions = std::max(dimensions, i + 1);
    return std::clamp(dimensions, 1, 3);
}

/// False where every use is `name[...] = `, a member assigned likewise, or an atomic's target.
bool isRead(const ArgumentInfo& argument, const QStringList& body) {
    if (argument.readOnly || argument.isImage())
        return argument.readOnly;
    for (qsizetype at = body.indexOf(argument.name); at >= 0; at = body.indexOf(argument.name, at + 1)) {
        qsizetype next = at + 1;
        while (body.value(next) == "[" || body.value(next) == "." || body.value(next) == "->")
            next = body[next] == "[" ? closingBracket(body, next) + 1 : next + 2;
        const bool atomic = body.value(at - (body.value(at - 1) == "&" ? 3 : 2)).startsWith("atom");
        if (body.value(next) != "=" && !atomic)
            return true;
    }
    return false;
}

Value sampleFill(const ArgumentInfo& argument, const QString& imageType) {
    if (!argument.isImage()) {
        const bool integer = argument.type.kind == Type::Kind::Numeric && !isFloating(argument.type.scalar);
        if (!integer)
            return argument.type.kind == Type::Kind::Numeric ? "random()" : "1 + 9 * random()";
        return scalarBytes(argument.type.scalar) >= 4 ? "i" : "i % 100";
    }
    const QString scale = imageType == "float4" ? "" : "255 * ";
    return QJsonObject{{"x", scale + "(x % 256 / 255)"},
                       {"y", scale + "(y % 256 / 255)"},
                       {"z", scale + "((floor(x / 16) + floor(y / 16) + floor(z / 16)) % 2)"},
                       {"w", scale + "1"}};
}

/// The type of pixel that the body's read_image and write_image calls on `image` expect.
QString pixelType(const QString& image, const QStringList& body) {
    for (qsizetype at = body.indexOf(image); at >= 0; at = body.indexOf(image, at + 1)) {
        if (body.value(at - 2).endsWith("_imageui"))
            return "uint4";
        if (body.value(at - 2).endsWith("_imagei"))
            return "int4";
    }
    return "float4";
}

BufferSpec inferredBuffer(const ArgumentInfo& argument, const BufferSpec* previous, const Job& job,
                          const QStringList& body, Inputs inputs) {
    const QList<Expression>& global = job.steps[0].global;
    if (previous && (previous->image != ImageKind::None) == argument.isImage()) {
        BufferSpec kept = *previous;
        if (argument.type.kind != Type::Kind::Unknown)
            kept.type.clear();
        return kept;
    }
    BufferSpec buffer{.name = argument.name, .size = global};
    if (argument.isImage()) {
        buffer.type = pixelType(argument.name, body);
        buffer.image = buffer.type == "float4" ? ImageKind::Normalised : ImageKind::Integer;
        const int dimensions = argument.kind == ArgumentKind::Image3D ? 3 : 2;
        buffer.size = (global + QList<Expression>{"16", "16"}).first(dimensions);
    }
    if (inputs == Inputs::Samples && isRead(argument, body))
        buffer.fill = sampleFill(argument, buffer.type);
    return buffer;
}

Value defaultValue(const ArgumentInfo& argument, const QList<Expression>& global) {
    if (argument.kind == ArgumentKind::Sampler)
        return QJsonObject{{"filter", "nearest"}, {"address", "clamp-to-edge"}, {"normalised", false}};
    if (argument.kind == ArgumentKind::Local)
        return QString("min(%1, device.max_work_group_size)").arg(global.join(" * "));
    const Type& type = argument.type;
    if (type.kind != Type::Kind::Numeric || type.count > 1 || isFloating(type.scalar) || type.bytes < 4)
        return 1;
    const auto isCalled = [&](const char* names) {
        return QRegularExpression(QString("^(%1)$").arg(names)).match(argument.name.toLower()).hasMatch();
    };
    if (isCalled("n|m|k|size|w|width|nx|cols|columns|pitch"))
        return global[0];
    if (isCalled("h|height|ny|rows") && global.size() > 1)
        return global[1];
    if (isCalled("d|depth|nz") && global.size() > 2)
        return global[2];
    if (isCalled("count|len|length|total|num_?elements|n_?items"))
        return global.join(" * ");
    return 1;
}

bool suits(const Value& value, const ArgumentInfo& argument, const Job& job) {
    if (argument.kind == ArgumentKind::Sampler)
        return value.toObject().contains("filter");
    try {
        const bool isCount = argument.kind == ArgumentKind::Local;
        leafValues(isCount ? Type::numeric(Scalar::Int) : argument.type, value, Scope(job, {}), {});
        return true;
    } catch (const Error&) {
        return argument.type.kind == Type::Kind::Unknown;
    }
}

void startLaunch(Job& job, const KernelSignature& kernel, const QStringList& body, Inputs inputs) {
    const int dimensions = dimensionsUsed(kernel, body);
    // Buffers that had the size of another kernel's launch take that of this one.
    job.steps = {Step{.global = job.steps.value(0).global}};
    setGlobalSize(job, QList<Expression>(dimensions, QStringList{"1024", "256", "32"}[dimensions - 1]));
    // The driver's own choice can be any size, which kernels that work in groups rarely expect.
    if (inputs == Inputs::Samples && kernel.requiredLocal.isEmpty() && body.contains("get_local_id"))
        job.steps[0].local = QList<Expression>(dimensions, QStringList{"16", "8", "4"}[dimensions - 1]);
}

} // namespace

QString globalParam(int dimension) {
    return "global_" + componentName(dimension, 3);
}

void setGlobalSize(Job& job, const QList<Expression>& size) {
    Step& launch = job.steps[0];
    const QList<Expression> names = globalParams(size.size());
    for (BufferSpec& buffer : job.buffers)
        if (buffer.size == launch.global && buffer.image == ImageKind::None)
            buffer.size = names;
    if (!launch.local.isEmpty())
        launch.local = (launch.local + QList<Expression>{"1", "1"}).first(size.size());
    launch.global = names;

    // A dropped dimension stays, as 1, while a value still refers to it.
    for (int i = 0; i < 3; ++i) {
        const QString name = globalParam(i);
        const bool needed =
            i < size.size() ||
            std::ranges::any_of(
                job.params, [&](const Param& p) { return valueText(p.value).contains(name); }) ||
            std::ranges::any_of(
                job.buffers, [&](const BufferSpec& b) { return b.size.join(' ').contains(name); });
        if (!needed) {
            job.params.removeIf([&](const Param& param) { return param.name == name; });
            continue;
        }
        if (!job.param(name))
            job.params.insert(std::min<qsizetype>(i, job.params.size()), {.name = name});
        job.param(name)->value = valueFromText(size.value(i, "1"));
    }
}

Job inferJob(Job job, const KernelSignature& kernel, const QString& source, Inputs inputs) {
    const QStringList body = functionBody(tokensOf(source), kernel.name);
    if (job.steps.isEmpty() || job.steps[0].kernel != kernel.name)
        startLaunch(job, kernel, body, inputs);
    job.steps[0].kernel = kernel.name;
    job.steps[0].args.clear();

    const Job previous = job;
    const QStringList sizes = globalParams(3);
    job.params.removeIf([&](const Param& param) { return !param.define && !sizes.contains(param.name); });
    job.buffers.clear();
    for (const ArgumentInfo& argument : kernel.arguments) {
        if (job.param(argument.name))
            continue;
        if (argument.takesBuffer()) {
            job.buffers << inferredBuffer(argument, previous.buffer(argument.name), job, body, inputs);
            continue;
        }
        const Param* kept = previous.param(argument.name);
        job.params << (kept && suits(kept->value, argument, previous)
                           ? *kept
                           : Param{.name = argument.name,
                                   .value = defaultValue(argument, job.steps[0].global)});
    }
    job.views.removeIf([&](const View& view) { return !job.buffer(view.buffer); });
    return job;
}

} // namespace kernelscope
